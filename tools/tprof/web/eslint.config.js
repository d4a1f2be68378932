import js from "@eslint/js";

export default [
    js.configs.recommended,
    {
        rules: {
            /* tsc knows the globals of the browser and of Node.js, and checks this. */
            "no-undef": "off",
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": ["error", { destructuring: "all" }],
            "no-eval": "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Names from a trace must stay text: use dom.js.",
                })),
            ],
        },
    },
];
