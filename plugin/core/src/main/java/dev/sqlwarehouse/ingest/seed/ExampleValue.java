package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.ingest.values.Cells;

/** Holds a value and its line, kept to explain a decision. */
record ExampleValue(int line, String text) {
    @Override
    public String toString() {
        return "line " + line + " holds " + Cells.show(text);
    }
}
