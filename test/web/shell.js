/* The helpers that run commands for the other tests must notice every failure. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { failure, shell } from "./support.js";

export async function testShell() {
    await test("a command that fails makes its test fail, wherever it stands", () => {
        for (const commands of ["false; true", "false | cat", "x=$(false; true)", "echo $NOT_SET"])
            assert.throws(() => shell(commands), /ended with status/, commands);
        assert.throws(() => failure("true", 1), /ended with status 0/);
    });
}
