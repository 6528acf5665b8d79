package dev.sqlwarehouse.change;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes any one token of a template's SQL to another of its sort, or leaves it out. Many such edits give SQL that does not bind. */
final class TokenEdits {
    private static final List<List<String>> SORTS = Stream.of(
                    "id a b c x",
                    "p q t",
                    "0 1 2 3 4 7",
                    "+ - *",
                    "> < = <>",
                    "min max sum count",
                    "left right full inner",
                    "union except intersect",
                    "and or",
                    "asc desc",
                    "rollup cube",
                    "one two",
                    "rank dense_rank",
                    "all distinct",
                    "where qualify having")
            .map(sort -> List.of(sort.split(" ")))
            .toList();

    private TokenEdits() {}

    static String edit(String template, Random random) {
        int body = template.indexOf('\n') + 1;
        String sql = Pattern.compile("\\$\\{.*?}")
                .matcher(template)
                .replaceAll(call -> " ".repeat(call.group().length()));
        List<Token> tokens = SqlScanner.tokens(sql).stream()
                .filter(token -> token.start() >= body)
                .toList();
        Token token = tokens.get(random.nextInt(tokens.size()));
        List<String> sort = SORTS.stream()
                .filter(words -> words.contains(token.name()))
                .findFirst()
                .orElse(List.of("", "distinct " + token.text(), "not " + token.text()));
        return template.substring(0, token.start())
                + sort.get(random.nextInt(sort.size()))
                + template.substring(token.end());
    }
}
