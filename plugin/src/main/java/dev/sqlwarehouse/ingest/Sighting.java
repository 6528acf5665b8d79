package dev.sqlwarehouse.ingest;

/** A value and its line, kept to explain a decision. */
record Sighting(int line, String text) {
    @Override
    public String toString() {
        return "line " + line + " holds " + Cells.show(text);
    }
}
