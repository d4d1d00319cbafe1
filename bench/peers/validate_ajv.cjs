// Validates a JSON Lines file row by row, or a JSON file whole, and prints the number of errors.
// Usage: node validate_ajv.cjs SCHEMA DATA, with ajv and ajv-formats on NODE_PATH.
const fs = require("fs");
const Ajv = require("ajv/dist/2020");
const addFormats = require("ajv-formats");

const [schema, data] = process.argv.slice(2);
const validate = addFormats(new Ajv({ allErrors: true })).compile(JSON.parse(fs.readFileSync(schema, "utf8")));
let errors = 0;

function check(text) {
  if (text !== "" && !validate(JSON.parse(text))) errors += validate.errors.length;
}

async function checkLines() {
  let rest = "";
  for await (const chunk of fs.createReadStream(data, { encoding: "utf8", highWaterMark: 1 << 16 })) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop();
    lines.forEach(check);
  }
  check(rest);
}

(data.endsWith(".jsonl") ? checkLines() : Promise.resolve(check(fs.readFileSync(data, "utf8")))).then(() => console.log(errors));
