package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.Jinja;
import dev.sqlwarehouse.template.Templates;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Renders templates against the project's references. */
record Renderer(Templates templates, References references, Instant runStartedAt) {
    private static final char NO_BREAK_SPACE = '\u00a0';
    private static final Pattern BARE_CALL =
            Pattern.compile("\\s+[$#]?[({]?\\s*((?:ref|source|stream)\\(\\s*['\"][^)]*\\))");
    private static final List<String> STATEMENTS =
            List.of("create", "insert", "update", "delete", "merge", "drop", "alter", "truncate", "grant", "copy");

    NodeScope scope(String id, boolean incremental) {
        return new NodeScope(references, id, incremental, runStartedAt);
    }

    /** The SQL with the run's instant fixed, so that time passing is not taken for a change. */
    String timeless(Templates.Parsed template, String id, boolean incremental) {
        return templates.render(template, new NodeScope(references, id, incremental, Instant.EPOCH));
    }

    // SQL pasted from a web page has no-break spaces between its words, which only some engines take as spaces.
    private static String withPlainSpaces(String sql) {
        if (sql.indexOf(NO_BREAK_SPACE) < 0) {
            return sql;
        }
        var plain = new StringBuilder(sql);
        for (Token token : SqlScanner.tokens(sql)) {
            if (token.kind() == Token.Kind.WORD) {
                plain.replace(token.start(), token.end(), token.text().replace(NO_BREAK_SPACE, ' '));
            }
        }
        return plain.toString();
    }

    private static void refuseBareCalls(String rendered, List<Token> tokens, TextFile file) {
        for (Token token : tokens) {
            if (token.is("from") || token.is("join")) {
                Matcher call = BARE_CALL.matcher(rendered).region(token.end(), rendered.length());
                if (call.lookingAt()) {
                    throw new WarehouseException(
                            file.locate(call.group(1)),
                            call.group(1) + " is not inside ${...}, so it would reach the database as SQL",
                            "write ${" + call.group(1) + "}");
                }
            }
        }
    }

    /** Checks that rendered text is one query, and cuts off its closing semicolon. */
    static String query(String text, TextFile file) {
        String rendered = withPlainSpaces(text);
        List<Token> tokens = SqlScanner.tokens(rendered);
        Jinja.refuseIn(rendered, tokens, file);
        refuseBareCalls(rendered, tokens, file);
        int end = tokens.size();
        while (end > 0 && tokens.get(end - 1).is(";")) {
            end--;
        }
        if (end == 0) {
            throw new WarehouseException(file.location(), "there is no SQL here", "write a SELECT, or remove the file");
        }
        Token first = tokens.get(0);
        if (STATEMENTS.stream().anyMatch(first::is)) {
            throw new WarehouseException(
                    file.locate(first.text()),
                    "this is a statement (" + first.text() + "), not a query",
                    "write only the SELECT; the plugin creates and fills the table");
        }
        for (Token token : tokens.subList(0, end)) {
            if (token.is(";")) {
                int lineStart = rendered.lastIndexOf('\n', token.start()) + 1;
                throw new WarehouseException(
                        file.locate(rendered.substring(lineStart, token.end())),
                        "there is more than one statement here",
                        "keep one SELECT a file");
            }
        }
        return (end < tokens.size() ? rendered.substring(0, tokens.get(end).start()) : rendered).strip();
    }
}
