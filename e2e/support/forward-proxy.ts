// Proxies as HTTPS_PROXY names them. Whatever host is asked for, they connect only to one loopback port.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import net, { type AddressInfo, type Server, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Listens on loopback until the test ends, and gives the port. */
export async function listenDuringTest(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

function tunnel(client: Socket, port: number) {
  const upstream = net.connect(port, '127.0.0.1').on('error', () => client.destroy());
  client
    .on('close', () => upstream.destroy())
    .pipe(upstream)
    .pipe(client);
}

/** `refuseWith` is a status to answer in place of forwarding. */
export async function startHttpProxy(port: number, refuseWith?: number) {
  const asked: { target?: string; login?: string }[] = [];
  const server = createServer(({ url, headers }, response) => {
    asked.push({ target: url, login: headers['proxy-authorization'] });
    if (refuseWith) return void response.writeHead(refuseWith).end();
    const { pathname, search } = new URL(url!);
    send({ host: '127.0.0.1', port, path: pathname + search, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    ).end();
  }).on('connect', ({ url, headers }, client: Socket) => {
    asked.push({ target: url, login: headers['proxy-authorization'] });
    client.write(`HTTP/1.1 ${refuseWith ?? 200} Answer\r\n\r\n`);
    if (refuseWith) client.end();
    else tunnel(client, port);
  });
  return { host: `127.0.0.1:${await listenDuringTest(server)}`, asked };
}

/** SOCKS5 with no login, for clients that ask for a host by name. */
export async function startSocksProxy(port: number) {
  const asked: string[] = [];
  const server = net.createServer(async (client) => {
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    asked.push(request.subarray(5, -2).toString());
    client.write(Buffer.from([5, 0, 0, 1, 127, 0, 0, 1, 0, 0]));
    tunnel(client, port);
  });
  return { host: `127.0.0.1:${await listenDuringTest(server)}`, asked };
}
