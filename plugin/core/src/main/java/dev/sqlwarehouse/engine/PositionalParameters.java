package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;

/** Tells Jdbi where the question marks of a statement are. A name in quotes may hold any character, and is passed over. */
final class PositionalParameters implements SqlParser {
    @Override
    public ParsedSql parse(String sql, StatementContext context) {
        ParsedSql.Builder parsed = ParsedSql.builder();
        int copied = 0;
        for (Token token : SqlScanner.tokens(sql)) {
            if (token.is("?")) {
                parsed.append(sql.substring(copied, token.start())).appendPositionalParameter();
                copied = token.end();
            }
        }
        return parsed.append(sql.substring(copied)).build();
    }

    @Override
    public String nameParameter(String rawName, StatementContext context) {
        throw new UnsupportedOperationException();
    }
}
