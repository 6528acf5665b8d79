package dev.sqlwarehouse.sql;

import dev.sqlwarehouse.diagnostic.Location;

/** Holds a piece of a {@link Sql}, and the line of the user's file that gave it. */
public sealed interface Segment {
    String text();

    Location origin();

    /** Text that is {@code typed} stands in the file as it is, so its later lines are the file's later lines. */
    record Text(String text, Location origin, boolean typed) implements Segment {
        Location originAt(int offset) {
            return typed && origin.line() > 0
                    ? origin.atLine(origin.line() + SqlScanner.lineAt(text, offset) - 1)
                    : origin;
        }
    }

    /**
     * Marks a place where the query names a relation. Other rows are read under {@code alias}, and where it {@code needsAlias},
     * so are the relation's own.
     */
    record Hole(Referent referent, String written, Use use, String alias, boolean needsAlias, Location origin)
            implements Segment {
        public Hole(Referent referent, Location origin) {
            this(referent, referent.name(), Use.MENTION, referent.alias(), false, origin);
        }

        @Override
        public String text() {
            return needsAlias ? filledWith(written) : written;
        }

        String filledWith(String rows) {
            return switch (use) {
                case TABLE -> rows + " as " + alias;
                case ALIASED_TABLE -> rows;
                case QUALIFIER -> alias;
                case MENTION -> written;
            };
        }
    }

    /** Says what the query does with a relation's name. */
    enum Use {
        /** Reads its rows. */
        TABLE,
        /** Reads its rows under an alias of its own, or where SQL allows none. */
        ALIASED_TABLE,
        /** Puts it before a column's name. */
        QUALIFIER,
        /** The query has it in a string or a comment, or after the name of another catalog. */
        MENTION
    }
}
