package dev.sqlwarehouse.analysis;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.select.Select;

/** Runs JSqlParser, and keeps it away from the syntax that it would misread. */
public final class Parser {
    private static final Set<String> MISREAD_JOINS = Set.of("anti", "semi", "positional", "asof");
    private static final int DEEPEST_NESTING = 40;

    private Parser() {}

    /** The result is empty where the query cannot be read with certainty. */
    public static Optional<Select> parse(String sql) {
        List<Token> tokens = SqlScanner.tokens(sql);
        if (wouldMisread(tokens)) {
            return Optional.empty();
        }
        try {
            return CCJSqlParserUtil.newParser(onOneLine(tokens))
                                    .withAllowComplexParsing(false)
                                    .Statement()
                            instanceof Select select
                    ? Optional.of(select)
                    : Optional.empty();
        } catch (ParseException | TokenMgrException | IllegalArgumentException | StackOverflowError unreadable) {
            return Optional.empty();
        }
    }

    /** Two blank lines end a statement for this parser, which then ignores the rest. Each token keeps its offset. */
    private static String onOneLine(List<Token> tokens) {
        var line = new StringBuilder();
        tokens.forEach(
                token -> line.append(" ".repeat(token.start() - line.length())).append(token.text()));
        return line.toString();
    }

    private static boolean wouldMisread(List<Token> tokens) {
        int depth = 0;
        for (int index = 0; index + 1 < tokens.size(); index++) {
            Token token = tokens.get(index);
            Token next = tokens.get(index + 1);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            boolean floorDivision = token.is("/") && next.is("/");
            boolean unknownJoin = token.kind() == Token.Kind.WORD
                    && MISREAD_JOINS.contains(token.name())
                    && (next.is("join") || next.is("left"));
            if (floorDivision || unknownJoin || depth > DEEPEST_NESTING) {
                return true;
            }
        }
        return false;
    }
}
