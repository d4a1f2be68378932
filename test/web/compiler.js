/* Asks the TypeScript compiler about the page's source and about its declared types. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const WEB = `${process.env.SRC}/tools/tprof/web`;

/**
 * Compiles the page together with one more module, with the options of tools/tprof/web/lint.
 * @param {string} name of the module's file, which is written to the current folder
 * @param {string} text
 */
export function compile(name, text) {
    const { config } = ts.readConfigFile(`${WEB}/tsconfig.json`, ts.sys.readFile);
    const { options, fileNames } = ts.parseJsonConfigFileContent(
        { ...config, include: ["page"] },
        ts.sys,
        WEB,
    );

    writeFileSync(name, text);
    const program = ts.createProgram([...fileNames, resolve(name)], { ...options, types: [] });
    const module = program.getSourceFile(resolve(name));
    assert.ok(module);
    return {
        program,
        module,
        pageFiles: fileNames.flatMap((file) => program.getSourceFile(file) ?? []),
    };
}

/** Compares JSON with the types in page/types/. The JSON may have more keys than are declared. */
export class DeclaredTypes {
    constructor() {
        const { program, module } = compile(
            "declared.mts",
            `import type { Routes, RunIndex, RunParts } from "tprof/types/parts.js";
            import type { ListIndex, ServerRoutes } from "tprof/types/server.js";
            import type { Command, ReportJson, Reports } from "tprof/types/report.js";
            declare const types: {
                runIndex: RunIndex;
                listIndex: ListIndex;
                parts: RunParts;
                routes: Routes;
                serverRoutes: ServerRoutes;
                reports: Reports;
                reportJson: { [C in Command]: ReportJson<C> };
            };
            export default types;`,
        );
        assert.deepEqual(program.getSemanticDiagnostics(module), []);
        this.checker = program.getTypeChecker();
        this.root = this.checker.getTypeAtLocation(
            module.statements.filter(ts.isExportAssignment)[0].expression,
        );
    }

    /**
     * The type that a path of keys leads to, starting from `types` in the constructor.
     * @param {string[]} path
     */
    #find(path) {
        return path.reduce((type, key) => {
            const property = this.checker.getNonNullableType(type).getProperty(key);
            assert.ok(property, `${path.join(".")} is not declared`);
            return this.checker.getTypeOfSymbol(property);
        }, this.root);
    }

    /**
     * The keys that are declared at a path.
     * @param {string[]} path
     */
    keys(path) {
        const type = this.checker.getNonNullableType(this.#find(path));
        return type.getProperties().map(({ name, flags }) => ({
            key: name,
            isOptional: (flags & ts.SymbolFlags.Optional) !== 0,
        }));
    }

    /**
     * Asserts that a value has the type that is declared at a path.
     * @param {string[]} path
     * @param {unknown} value
     */
    check(path, value) {
        assert.deepEqual(this.#mismatches(this.#find(path), value, path.join(".")), []);
    }

    /**
     * @param {ts.Type} type
     * @param {unknown} value
     * @param {string} where
     * @returns {string[]} a sentence for each place where the value is not of the type
     */
    #mismatches(type, value, where) {
        const { checker } = this;
        const wrong = () => [
            `${where} is ${JSON.stringify(value)}, not ${checker.typeToString(type)}`,
        ];

        if (typeof value !== "object" || value === null)
            return checker.isTypeAssignableTo(this.#typeOfScalar(value), type) ? [] : wrong();
        if (type.isUnion()) {
            const tries = type.types.map((each) => this.#mismatches(each, value, where));
            return tries.some((found) => found.length === 0) ? [] : tries.flat();
        }
        if (!(type.flags & ts.TypeFlags.StructuredType)) return wrong();
        if (Array.isArray(value) !== checker.isArrayType(type)) return wrong();

        const values = new Map(Object.entries(value));
        const element = Array.isArray(value)
            ? type.getNumberIndexType()
            : type.getStringIndexType();
        if (element)
            return [...values].flatMap(([key, each]) =>
                this.#mismatches(element, each, `${where}.${key}`),
            );
        return type
            .getProperties()
            .flatMap((property) =>
                this.#mismatches(
                    checker.getTypeOfSymbol(property),
                    values.get(property.name),
                    `${where}.${property.name}`,
                ),
            );
    }

    /** @param {unknown} value */
    #typeOfScalar(value) {
        const { checker } = this;
        if (typeof value === "string") return checker.getStringLiteralType(value);
        if (typeof value === "number") return checker.getNumberType();
        if (typeof value === "boolean") return checker.getBooleanType();
        return value === null ? checker.getNullType() : checker.getUndefinedType();
    }
}
