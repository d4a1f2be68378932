/* What the page keeps of a long name. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { namePieces, shortName } from "../../tools/tprof/web/page/names.js";

const SHORTENED = {
    "LAMMPS_NS::PairLJCut::compute(int, int)": "PairLJCut::compute",
    "void a::b::Pair<std::pair<int, int> >::eval<1>(int) [clone .isra.0]": "Pair::eval",
    "a::Matrix::operator()(int) const": "Matrix::operator()",
    "bool a::Key::operator< <int>(a::Key const&)": "Key::operator<",
    "operator new(unsigned long)": "operator new",
    "a::Comm::forward(int)+0x34d": "Comm::forward",
    "omp implicit barrier a::Grid::relax(int)@g.cc:7": "omp implicit barrier Grid::relax@g.cc:7",
    "/home/me/my runs/halo.c:59": "halo.c:59",
};
const KEPT = ["MPI_Wait", "omp parallel main@a.c:12", "(other mpi)", "a<b(", "/bin/ls -l /tmp", ""];
const PARTS = ["a", "::", "<", ">", "(", ")", " ", "operator", "/", "{", "}", "[", "]", "\n", "é"];

export async function testNames() {
    await test("a long name keeps its function and class, and another stays whole", () => {
        for (const [name, short] of Object.entries(SHORTENED)) assert.equal(shortName(name), short);
        for (const name of KEPT) assert.equal(shortName(name), name);
    });

    await test("the pieces of any name join to that name, and its short form is not empty", () => {
        let state = 1;
        const random = (/** @type {number} */ below) =>
            (state = (state * 48271) % 0x7fffffff) % below;
        for (let i = 0; i < 20000; i++) {
            const name = Array.from(
                { length: 1 + random(12) },
                () => PARTS[random(PARTS.length)],
            ).join("");
            assert.equal(
                namePieces(name)
                    .map(({ text }) => text)
                    .join(""),
                name,
            );
            assert.notEqual(shortName(name), "", name);
        }
    });
}
