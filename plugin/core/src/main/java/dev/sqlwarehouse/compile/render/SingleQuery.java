package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.Templates;
import java.util.List;
import java.util.Optional;

/** Checks that rendered text is one query, and cuts off its closing semicolon. */
final class SingleQuery {
    private static final char NO_BREAK_SPACE = '\u00a0';

    private SingleQuery() {}

    static Sql of(Sql rendered, TextFile file, Templates templates) {
        Sql sql = withPlainSpaces(rendered);
        List<Token> tokens = SqlScanner.tokens(sql.text());
        templates.refuseUnrendered(sql, tokens, file);
        List<List<Token>> statements = Effects.split(tokens);
        if (statements.isEmpty()) {
            throw new WarehouseException(file.location(), "there is no SQL here", "write a SELECT, or remove the file");
        }
        List<Token> query = statements.get(0);
        Token first = query.get(0);
        if (Effects.isCommand(first)) {
            throw new WarehouseException(
                    sql.originAt(first.start()),
                    "this is a statement (" + first.text() + "), not a query",
                    "write only the SELECT; the plugin creates and fills the table");
        }
        Optional<Token> end = tokens.stream().skip(query.size()).findFirst();
        if (statements.size() > 1 || !first.equals(tokens.get(0))) {
            throw new WarehouseException(
                    sql.originAt(end.orElseThrow().start()),
                    "there is more than one statement here",
                    "keep one SELECT a file");
        }
        String text = end.map(semicolon -> sql.text().substring(0, semicolon.start()))
                .orElse(sql.text())
                .stripTrailing();
        return sql.slice(text.length() - text.stripLeading().length(), text.length());
    }

    // SQL pasted from a web page has no-break spaces between its words, which only some engines take as spaces.
    private static Sql withPlainSpaces(Sql sql) {
        if (sql.text().indexOf(NO_BREAK_SPACE) < 0) {
            return sql;
        }
        var plain = new StringBuilder(sql.text());
        for (Token token : SqlScanner.tokens(sql.text())) {
            if (token.kind() == Token.Kind.WORD) {
                plain.replace(token.start(), token.end(), token.text().replace(NO_BREAK_SPACE, ' '));
            }
        }
        return sql.retyped(plain.toString(), 0, plain.length());
    }
}
