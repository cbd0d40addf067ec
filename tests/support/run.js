// Runs the given test files, several at a time since they mostly wait. The command-line options for
// this differ between the Node.js versions that the tests run on.

import { run } from "node:test";
import { spec } from "node:test/reporters";

run({ files: process.argv.slice(2), concurrency: 3, timeout: 600_000 })
  .on("test:fail", () => (process.exitCode = 1))
  .compose(new spec())
  .pipe(process.stdout);
