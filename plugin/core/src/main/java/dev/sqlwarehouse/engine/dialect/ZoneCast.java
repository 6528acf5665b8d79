package dev.sqlwarehouse.engine.dialect;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Describes a cast that a helper writes, and whose value depends on the session's time zone.
 *
 * @param before a regular expression for the text that the helper puts ahead of the cast
 * @param after the text that the helper puts behind it
 * @param inFixedZone gives, for the cast's operand, the same value in a session of any zone
 */
public record ZoneCast(String before, String type, String after, UnaryOperator<String> inFixedZone) {
    private static final String OPENING = "cast(";
    private static final int LONGEST_LEAD = 40;

    /** Casts are replaced from the right, so that the places of the others stay as they were scanned. */
    String replaceIn(String query) {
        String ending = " as " + type + ")";
        if (!query.contains(ending + after)) {
            return query;
        }
        Pattern lead = Pattern.compile(before + "$");
        var text = new StringBuilder(query);
        List<Token> tokens = SqlScanner.tokens(query);
        for (int index = tokens.size() - 1; index >= 0; index--) {
            int start = tokens.get(index).start();
            if (query.startsWith(OPENING, start)
                    && lead.matcher(query)
                            .region(Math.max(0, start - LONGEST_LEAD), start)
                            .find()) {
                String rest = text.substring(start);
                int end = endOfCall(rest);
                if (rest.startsWith(ending + after, end - ending.length())) {
                    text.replace(
                            start,
                            start + end,
                            inFixedZone.apply(rest.substring(OPENING.length(), end - ending.length())));
                }
            }
        }
        return text.toString();
    }

    /** Returns where the first parenthesis is closed. */
    static int endOfCall(String sql) {
        int depth = 0;
        for (Token token : SqlScanner.tokens(sql)) {
            if (token.is("(")) {
                depth++;
            } else if (token.is(")") && --depth == 0) {
                return token.end();
            }
        }
        return 0;
    }
}
