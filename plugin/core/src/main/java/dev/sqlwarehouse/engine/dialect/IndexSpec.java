package dev.sqlwarehouse.engine.dialect;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.StoredText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** Represents an index that a user asks for. Each engine uses its nearest structure. */
public record IndexSpec(List<String> columns, Type type, boolean unique) {
    /** The names of the plugin's own indexes start with this. */
    public static final String PREFIX = "wh_ix_";

    /** Says what the index is to speed up. */
    public enum Type {
        /** It speeds up equality and ranges. */
        BTREE("btree"),
        /** It speeds up equality. */
        BLOOM("bloom"),
        /** It speeds up {@code sql.match_all}. */
        INVERTED("inverted");

        private final String word;

        Type(String word) {
            this.word = word;
        }

        @Override
        public String toString() {
            return word;
        }
    }

    public static IndexSpec btree(String column) {
        return new IndexSpec(List.of(column), Type.BTREE, false);
    }

    /** Returns whether it finds the rows that hold a given value in this column. */
    public boolean looksUp(String column) {
        return type != Type.INVERTED && columns.get(0).equalsIgnoreCase(column);
    }

    /** Returns a name that is the same for the same index on every run, which is how an existing one is recognised. */
    public String name(Relation table) {
        String identity = table.name() + StoredText.list(columns) + type.word + unique;
        return PREFIX
                + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .replace("-", "")
                        .substring(0, 20);
    }
}
