package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Represents an expression that tells the time. It is an input of one row, whose id is its {@code name}. In a term it takes no room,
 * and only says that the text has it.
 */
public record Clock(String name, String written) implements Term.Piece {
    public static final String RUN_DATE = "sql.today()";
    public static final String RUN_INSTANT = "sql.now()";

    private static final Set<String> DATES = Set.of("current_date", "today()", RUN_DATE);

    /** These keep their value for a whole statement on every engine that has them. */
    public static final List<Clock> OF_ENGINES = Stream.of(
                    "current_date",
                    "today()",
                    "current_timestamp",
                    "localtimestamp",
                    "now()",
                    "transaction_timestamp()",
                    "get_current_timestamp()")
            .map(word -> new Clock(word, word))
            .toList();

    /** Returns whether this id is that of a clock which has another value in every run. */
    public static boolean alwaysMoves(String id) {
        return !DATES.contains(id) && (id.equals(RUN_INSTANT) || OF_ENGINES.contains(new Clock(id, id)));
    }

    public static Set<Clock> in(String sql, Collection<Clock> clocks) {
        Set<Clock> found = new LinkedHashSet<>();
        replace(sql, clocks, clock -> {
            found.add(clock);
            return "";
        });
        return found;
    }

    /** Returns the SQL with a value in each place where it reads one of the clocks. */
    public static String replace(String sql, Collection<Clock> clocks, Function<Clock, String> value) {
        String result = sql;
        for (Clock clock : clocks) {
            List<Token> wanted = SqlScanner.tokens(clock.written);
            if (result.toLowerCase(Locale.ROOT).contains(wanted.get(0).name())) {
                result = replace(result, wanted, () -> value.apply(clock));
            }
        }
        return result;
    }

    private static String replace(String sql, List<Token> wanted, Supplier<String> value) {
        List<Token> tokens = SqlScanner.tokens(sql);
        var result = new StringBuilder(sql);
        for (int at = tokens.size() - wanted.size(); at >= 0; at--) {
            if (standsAt(tokens, at, wanted)) {
                result.replace(
                        tokens.get(at).start(),
                        tokens.get(at + wanted.size() - 1).end(),
                        value.get());
            }
        }
        return result.toString();
    }

    /** After a dot the word is a name, and before a parenthesis it takes a precision. */
    private static boolean standsAt(List<Token> tokens, int at, List<Token> wanted) {
        int end = at + wanted.size();
        return IntStream.range(0, wanted.size())
                        .allMatch(index -> tokens.get(at + index).kind()
                                        == wanted.get(index).kind()
                                && tokens.get(at + index)
                                        .text()
                                        .equalsIgnoreCase(wanted.get(index).text()))
                && (at == 0
                        || !(tokens.get(at - 1).is(".") || tokens.get(at - 1).is("as")))
                && (end == tokens.size() || !tokens.get(end).is("("));
    }
}
