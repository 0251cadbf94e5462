// For `node --require`: at exit, writes the process's peak memory in bytes to file descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS * 1024)));
