// For `node --require`: at exit, prints every script that the process compiled, ES module or not.
const { Session } = require('node:inspector');

const urls = [];
const session = new Session();
session.connect();
session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
session.post('Debugger.enable');
process.on('exit', () => console.error(urls.join('\n')));
