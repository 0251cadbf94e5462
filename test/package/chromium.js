import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Chromium does not start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
// The narrowest policy under which the docs say that the core runs.
const POLICY = "script-src 'self' 'wasm-unsafe-eval'";

/** Serves a folder to a page in headless Chromium, and returns the `result` that the module `entry` exports there. */
export async function resultInChromium(folder, entry) {
  const start = `import('/${entry}').then(({ result }) => result).catch((error) => String(error.stack))
    .then((result) => fetch('/', { method: 'POST', body: JSON.stringify(result) }));`;
  const server = createServer(async (request, response) => {
    const file = join(folder, request.url);
    const send = (type, body) =>
      response.writeHead(200, { 'content-type': type, 'content-security-policy': POLICY }).end(body);
    if (request.method === 'POST') server.emit('result', await json(request));
    else if (request.url === '/') send('text/html', '<script type="module" src="/start.js"></script>');
    else if (request.url === '/start.js') send('text/javascript', start);
    else if (existsSync(file)) send('text/javascript', readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = [...FLAGS, `--user-data-dir=${join(folder, 'profile')}`, `http://127.0.0.1:${server.address().port}/`];
  const browser = spawn(process.env.RANKSUM_CHROMIUM ?? 'chromium', args, { stdio: 'ignore', timeout: 60_000 });
  const closed = once(browser, 'close');
  try {
    const [result] = await Promise.race([
      once(server, 'result'),
      closed.then(() => ['Chromium ended without a result']),
    ]);
    return result;
  } finally {
    browser.kill();
    server.close().closeAllConnections();
    await closed;
  }
}
