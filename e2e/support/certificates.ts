import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './berth';
import { onPath } from './tools';

export const opensslMissing = !onPath(['openssl']);

/** A root, an intermediate, and a certificate for 127.0.0.1 and prow.invalid that the intermediate signed. */
export function makeCertificates() {
  const dir = scratchDir();
  const issue = (name: string, extension: string, issuer?: string) => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    const signer = issuer ? ` -CA ${issuer}.crt -CAkey ${issuer}.key` : '';
    const args = `${request} -keyout ${name}.key -out ${name}.crt -addext ${extension}${signer}`;
    execFileSync('openssl', args.split(' '), { cwd: dir, stdio: 'pipe' });
    return join(dir, `${name}.crt`);
  };
  const rootFile = issue('root', 'keyUsage=keyCertSign');
  const intermediateFile = issue('intermediate', 'keyUsage=keyCertSign', 'root');
  const leafFile = issue('leaf', 'subjectAltName=IP:127.0.0.1,DNS:prow.invalid', 'intermediate');
  const cert = [leafFile, intermediateFile].map((file) => readFileSync(file, 'utf8')).join('');
  return { rootFile, intermediateFile, cert, key: readFileSync(join(dir, 'leaf.key'), 'utf8') };
}
