const [moduleUrl, name, argument] = process.argv.slice(2);
const { [name]: job } = await import(moduleUrl);
process.send({ result: await job(JSON.parse(argument)) });
