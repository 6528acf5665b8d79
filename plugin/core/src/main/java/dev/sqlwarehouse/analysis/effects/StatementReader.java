package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells what one statement does, by its verb. */
final class StatementReader {
    static final Set<String> QUERY_VERBS = Set.of("select", "with", "values", "from", "table", "(", "pivot", "unpivot");
    static final Set<String> COMMAND_VERBS = Set.of("""
        insert update delete merge truncate copy export create alter drop comment grant revoke analyze vacuum cluster \
        reindex lock refresh set reset use pragma begin start commit rollback call do""".split(" "));
    private static final Pattern TUNING = Pattern.compile(
            "\\w*(_mem|_timeout|_cost|memory_limit|max_memory|threads|temp_directory\\w*)|(enable|jit|max_parallel|log|hash_mem)\\w*"
                    + "|(s3|azure|http|ca_cert)_\\w+|synchronous_commit|application_name|client_min_messages|effective_\\w+|(query|task|join|spill)_\\w+");

    private StatementReader() {}

    static List<Effect> read(List<Token> tokens) {
        List<Effect> effects = new ArrayList<>();
        var words = new Words(tokens, effects);
        if (QUERY_VERBS.contains(words.peek(0))
                || Set.of("insert", "update", "delete", "merge").contains(words.peek(0))) {
            RowEffects.read(words);
            if (effects.isEmpty() && !QUERY_VERBS.contains(tokens.get(0).name())) {
                words.note(Kind.UNKNOWN);
            }
        } else {
            command(words.next(), words);
        }
        return List.copyOf(effects);
    }

    private static void command(String verb, Words words) {
        switch (verb) {
            case "begin", "start" -> words.note(Kind.BEGINS_TRANSACTION);
            case "commit", "end", "rollback", "abort" -> {
                if (!words.contains("to")) {
                    words.note(Kind.ENDS_TRANSACTION);
                }
            }
            case "savepoint", "release", "show", "describe" -> {}
            case "set", "reset" -> setting(words);
            case "pragma" -> {
                if (words.peek(1).equals("=")) {
                    setting(words);
                } else {
                    words.note(Kind.UNKNOWN);
                }
            }
            case "use" -> words.note(Kind.SETS);
            case "attach" -> words.note(Kind.ATTACHES);
            case "load" -> words.note(Kind.TUNES);
            case "install", "checkpoint", "notify" -> words.note(Kind.ADMINISTERS);
            case "export" -> words.note(Kind.EXPORTS);
            case "copy" -> copy(words);
            case "truncate", "refresh" -> {
                words.skipAny("table", "materialized", "view", "concurrently");
                words.noteListed(Kind.WRITES);
                if (words.contains("cascade")) {
                    words.note(Kind.UNKNOWN);
                }
            }
            case "analyze", "vacuum", "cluster", "reindex", "lock" -> {
                words.skipParentheses();
                words.skipAny("full", "freeze", "verbose", "analyze", "table", "index", "concurrently");
                if (words.atEnd() || Set.of("schema", "database", "system").contains(words.peek(0))) {
                    words.note(Kind.ADMINISTERS);
                } else {
                    words.noteListed(Kind.ANNOTATES);
                }
            }
            case "grant", "revoke" -> privileges(words);
            case "comment" -> comment(words);
            case "create" -> DefinitionReader.create(words);
            case "alter" -> DefinitionReader.alter(words);
            case "drop" -> DefinitionReader.drop(words);
            default -> words.note(Kind.UNKNOWN);
        }
    }

    private static void setting(Words words) {
        Set<String> scope = words.skipAny("local", "session", "global");
        String name = String.join(".", words.path());
        if (scope.contains("global")) {
            words.note(Kind.ADMINISTERS);
        }
        boolean local = scope.contains("local") || name.equals("transaction") || name.equals("constraints");
        if (name.equals("variable")) {
            words.note(Kind.SETS, List.of(Effects.VARIABLES));
            RowEffects.read(words);
            return;
        }
        words.note(TUNING.matcher(name).matches() ? Kind.TUNES : local ? Kind.SETS_LOCALLY : Kind.SETS);
        RowEffects.read(words);
    }

    private static void copy(Words words) {
        if (words.peek(0).equals("(")) {
            RowEffects.read(words.upTo("to"));
            words.note(Kind.EXPORTS);
            return;
        }
        List<String> table = words.path();
        words.skipParentheses();
        if (words.accept("to")) {
            words.note(Kind.EXPORTS);
        } else if (words.accept("from") && !words.accept("program")) {
            words.note(Kind.WRITES, table);
        } else {
            words.note(Kind.UNKNOWN);
        }
    }

    private static void privileges(Words words) {
        if (!words.skipPast("on")
                || Set.of("database", "tablespace", "language", "foreign", "parameter", "large")
                        .contains(words.peek(0))) {
            words.note(Kind.ADMINISTERS);
        } else if (words.accept("schema") || (words.accept("all") && words.skipPast("schema"))) {
            words.noteSchemas(Kind.ANNOTATES);
        } else {
            words.skipAny("table", "sequence", "function", "procedure", "routine", "type", "domain");
            words.noteListed(Kind.ANNOTATES);
        }
    }

    private static void comment(Words words) {
        words.skipAny("on", "materialized");
        switch (words.next()) {
            case "schema" -> words.noteSchemas(Kind.ANNOTATES);
            case "table", "view", "index", "sequence", "function", "macro", "type" -> words.noteNamed(Kind.ANNOTATES);
            case "column" -> {
                List<String> column = words.path();
                words.note(Kind.ANNOTATES, column.subList(0, Math.max(0, column.size() - 1)));
            }
            case "constraint", "trigger", "policy" -> {
                words.skipPast("on");
                words.noteNamed(Kind.ANNOTATES);
            }
            default -> words.note(Kind.ADMINISTERS);
        }
    }
}
