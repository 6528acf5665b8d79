package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;

/** Names a node in a comment before each of its statements, so that the database's own list of queries shows it. */
record StatementLabel(String comment) {
    static final StatementLabel NONE = new StatementLabel("");

    static StatementLabel of(String nodeId) {
        return new StatementLabel("/* " + nodeId.replaceAll("[^\\p{L}\\p{N}_.@-]", "_") + " */ ");
    }

    /** The comments add no line, so that the engine's line numbers hold. */
    String on(String sql) {
        var sent = new StringBuilder(sql);
        List<Token> tokens = comment.isEmpty() || !sql.contains(";") ? List.of() : SqlScanner.tokens(sql);
        for (int index = tokens.size() - 1; index > 0; index--) {
            if (tokens.get(index - 1).is(";") && !tokens.get(index).is(";")) {
                sent.insert(tokens.get(index).start(), comment);
            }
        }
        return comment + sent;
    }
}
