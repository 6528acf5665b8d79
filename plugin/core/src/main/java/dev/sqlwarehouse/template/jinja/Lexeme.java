package dev.sqlwarehouse.template.jinja;

/** Holds one piece of a Jinja template. A string's {@code text} has its escapes resolved. */
record Lexeme(Kind kind, String text, int line, int offset) {
    enum Kind {
        TEXT,
        PRINT_START,
        TAG_START,
        CLOSE,
        NAME,
        STRING,
        NUMBER,
        SIGN,
        END
    }

    /** Returns whether it is this word or sign. */
    boolean is(String word) {
        return (kind == Kind.NAME || kind == Kind.SIGN) && text.equals(word);
    }

    String describe() {
        return kind == Kind.END ? "the end of the template" : kind == Kind.STRING ? "a string" : "'" + text + "'";
    }
}
