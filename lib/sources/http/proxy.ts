import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { InputError } from '@/lib/domain/input-error';

export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

export interface ProxyServer {
  readonly url: URL;
  /** The variable or field that chose it, for messages. */
  readonly setting: string;
}

const NEVER_PROXIED = ['localhost', '127.0.0.0/8', '::1'];

/** Throws an InputError, which does not repeat the value, as that can hold a password. */
export function parseProxy(value: string, setting: string): ProxyServer {
  const text = value.includes('://') ? value : `http://${value}`;
  if (!/^(https?|socks5h?):\/\//i.test(text) || !URL.canParse(text)) {
    throw new InputError(
      `${setting} must be an http, https or socks5 URL, such as http://proxy.example.org:3128.`,
    );
  }
  const url = new URL(text);
  // Go lets a SOCKS proxy resolve the host under either name.
  if (url.protocol === 'socks5:') url.protocol = 'socks5h:';
  return { url, setting };
}

/**
 * The proxy that kubectl would use for `target`. Node's libraries for this know no CIDR ranges in NO_PROXY,
 * which is how clusters exempt their own API server.
 */
export function proxyFromEnvironment(target: URL, env: EnvironmentVariables): ProxyServer | null {
  const name = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const setting = env[name] ? name : name.toLowerCase();
  const value = env[setting]?.trim();
  if (!value) return null;
  const exempt = [...NEVER_PROXIED, ...(env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',')];
  return exempt.some((entry) => covers(entry.trim(), target)) ? null : parseProxy(value, setting);
}

export const bareHostname = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** An entry of NO_PROXY is `*`, a CIDR range, or an address or domain with an optional port. */
function covers(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const hostname = bareHostname(target);
  const [, host = entry, port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false;
  if (isIP(hostname)) return inRange(hostname, host);
  const domain = host.replace(/^\*\./, '.');
  return domain.startsWith('.') ? hostname.endsWith(domain) : `.${hostname}`.endsWith(`.${domain}`);
}

function inRange(address: string, range: string): boolean {
  const version = isIP(address);
  const [family, allBits] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, network = '', bits = allBits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== version || Number(bits) > allBits) return false;
  const addresses = new BlockList();
  addresses.addSubnet(network, Number(bits), family);
  return addresses.check(address, family);
}

/** An agent for one request. `signal` closes its connection to an HTTP proxy that has not answered yet. */
export function proxyAgent({ url }: ProxyServer, target: URL, signal: AbortSignal): Agent {
  if (url.protocol === 'socks5h:') return new SocksProxyAgent(url);
  return target.protocol === 'https:'
    ? new HttpsProxyAgent(url, { signal })
    : new HttpProxyAgent(url, { signal });
}
