// Prints what Khronos' validator says of a model.
const validator = require(`${__dirname}/../../build/npm/node_modules/gltf-validator`);
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[2]));
validator.validateBytes(bytes, { maxIssues: 0 }).then((report) => {
  const serious = report.issues.messages.filter((message) => message.severity < 2);
  console.log(JSON.stringify({ serious: serious.slice(0, 9), info: report.info }));
});
