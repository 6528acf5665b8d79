package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Tells what a CREATE, an ALTER or a DROP does. Each method starts after the verb. */
final class DefinitionReader {
    private static final Set<String> OUTSIDE_SCHEMAS =
            Set.of("role", "user", "group", "publication", "extension", "secret", "default");
    private static final Set<String> CONSTRAINTS =
            Set.of("constraint", "primary", "unique", "foreign", "check", "exclude");

    private DefinitionReader() {}

    static void create(Words words) {
        Set<String> modifiers = words.skipAny(
                "or",
                "replace",
                "temp",
                "temporary",
                "unlogged",
                "materialized",
                "recursive",
                "unique",
                "persistent",
                "constraint");
        boolean temporary = modifiers.contains("temp") || modifiers.contains("temporary");
        String object = words.next();
        words.skipAny("concurrently", "if", "not", "exists");
        switch (object) {
            case "table", "view" -> {
                List<String> name = words.path();
                words.note(temporary ? Kind.DEFINES_TEMPORARY : Kind.WRITES, name);
                if (object.equals("view")) {
                    words.note(Kind.CREATES_VIEW, name);
                }
                tiedTables(words.upTo("as"));
                RowEffects.read(words.rest());
            }
            case "function", "macro", "procedure", "type", "domain", "aggregate" ->
                words.noteNamed(temporary ? Kind.DEFINES_TEMPORARY : Kind.DEFINES);
            case "sequence" -> words.noteNamed(temporary ? Kind.DEFINES_TEMPORARY : Kind.ANNOTATES);
            case "schema" -> {
                words.noteSchemas(Kind.ANNOTATES);
                if (words.contains("create") || words.contains("grant")) {
                    words.note(Kind.UNKNOWN);
                }
            }
            case "index", "policy" -> {
                words.skipPast("on");
                words.noteNamed(Kind.ANNOTATES);
            }
            case "statistics" -> {
                words.skipPast("from");
                words.noteNamed(Kind.ANNOTATES);
            }
            case "trigger" -> {
                // Its function may write anywhere, and if it runs first it may change each row that is written.
                words.note(words.upTo("on").contains("after") ? Kind.ADMINISTERS : Kind.UNKNOWN);
                words.noteNamed(Kind.ANNOTATES);
            }
            default -> other(object, words);
        }
    }

    static void alter(Words words) {
        words.accept("materialized");
        String object = words.next();
        words.skipAny("if", "exists", "only");
        switch (object) {
            case "table", "view" -> {
                List<String> table = words.path();
                while (!words.atEnd()) {
                    action(table, words.upTo(","));
                }
            }
            case "index", "sequence", "statistics" -> {
                words.noteNamed(Kind.ANNOTATES);
                if (words.contains("schema") || words.contains("owned") || words.contains("attach")) {
                    words.note(Kind.ADMINISTERS);
                }
            }
            case "policy" -> {
                words.skipPast("on");
                words.noteNamed(Kind.ANNOTATES);
            }
            case "default" -> {
                if (words.skipPast("schema")) {
                    words.noteSchemas(Kind.ANNOTATES);
                } else {
                    words.note(Kind.ADMINISTERS);
                }
            }
            default -> other(object, words);
        }
    }

    static void drop(Words words) {
        words.accept("materialized");
        String object = words.next();
        words.skipAny("concurrently", "if", "exists");
        switch (object) {
            case "table", "view" -> words.noteListed(Kind.WRITES);
            case "schema" -> words.noteSchemas(Kind.WRITES);
            case "function", "macro", "procedure", "type", "domain", "aggregate" -> words.noteListed(Kind.DEFINES);
            case "index", "sequence", "statistics" -> words.noteListed(Kind.ANNOTATES);
            case "trigger", "policy" -> {
                words.skipPast("on");
                words.noteNamed(Kind.ANNOTATES);
            }
            default -> other(object, words);
        }
    }

    private static void other(String object, Words words) {
        words.note(OUTSIDE_SCHEMAS.contains(object) ? Kind.ADMINISTERS : Kind.UNKNOWN);
    }

    /** Reads one action of an ALTER TABLE. */
    private static void action(List<String> table, Words words) {
        tiedTables(words.rest());
        String verb = words.next();
        switch (verb) {
            case "owner", "enable", "disable", "force", "replica", "cluster", "validate", "reset" ->
                words.note(Kind.ANNOTATES, table);
            case "add", "drop" -> {
                boolean constraint = CONSTRAINTS.contains(words.peek(0));
                words.note(constraint ? Kind.ANNOTATES : Kind.WRITES, table);
                if (!constraint) {
                    RowEffects.read(words.upTo("references"));
                }
            }
            case "alter" -> {
                boolean rewrites = words.contains("type") || words.contains("expression");
                words.note(rewrites ? Kind.WRITES : Kind.ANNOTATES, table);
                if (rewrites) {
                    RowEffects.read(words);
                }
            }
            case "set" -> {
                boolean moves = words.accept("schema");
                words.note(moves ? Kind.WRITES : Kind.ANNOTATES, table);
                if (moves) {
                    words.noteSchemas(Kind.ANNOTATES);
                }
            }
            case "rename" -> {
                words.note(words.accept("constraint") ? Kind.ANNOTATES : Kind.WRITES, table);
                if (words.accept("to")) {
                    words.note(
                            Kind.WRITES,
                            Stream.concat(table.stream().limit(Math.max(0, table.size() - 1)), words.path().stream())
                                    .toList());
                }
            }
            case "attach", "detach", "inherit" -> words.note(Kind.WRITES, table);
            case "no" -> words.note(words.accept("inherit") ? Kind.WRITES : Kind.ANNOTATES, table);
            case "execute" ->
                words.note(
                        Set.of("optimize", "optimize_manifests", "expire_snapshots", "remove_orphan_files")
                                        .contains(words.next())
                                ? Kind.ANNOTATES
                                : Kind.UNKNOWN,
                        table);
            default -> words.note(Kind.UNKNOWN);
        }
    }

    /** A foreign key binds the table that it refers to, and a parent shows the rows of its heirs and partitions. */
    private static void tiedTables(Words words) {
        while (!words.atEnd()) {
            String before = words.peek(-1);
            if (words.accept("references")) {
                words.noteNamed(Kind.ANNOTATES);
            } else if (words.accept("inherits", "(")
                    || words.accept("inherit")
                    || words.accept("partition", "of")
                    || (Set.of("attach", "detach").contains(before) && words.accept("partition"))) {
                words.noteListed(Kind.WRITES);
            } else {
                words.next();
            }
        }
    }
}
