package dev.sqlwarehouse.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScannerTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            select a.b,1.5 => select|a|.|b|,|1|.|5
            a -- it's no string => a
            a /* one /* two */ still */ b => a|b
            a /* one /* two */ b => a|b
            'it''s -- kept' x => 'it''s -- kept'|x
            e'a\\'b' x => e'a\\'b'|x
            'a\\' x => 'a\\'|x
            "a""b".c => "a""b"|.|c
            $f$ a $$ ; $f$ $1 => $f$ a $$ ; $f$|$|1
            größe>=a$b => größe|>|=|a$b
            'never closed => 'never closed
            """)
    void tellsCodeFromStringsAndComments(String sql, String tokens) {
        assertThat(SqlScanner.tokens(sql).stream().map(Token::text).collect(joining("|")))
                .isEqualTo(tokens);
    }

    @Test
    void everyTokenOfAnyTextStandsAtItsOffset() {
        var random = new Random(1);
        List<String> pieces = List.of("'", "\"", "$", "$a$", "e", "--", "\n", "/*", "*/", "\\", " ", "x", "(");
        for (int round = 0; round < 2000; round++) {
            String sql = random.ints(12, 0, pieces.size()).mapToObj(pieces::get).collect(joining());
            int end = 0;
            for (Token token : SqlScanner.tokens(sql)) {
                assertThat(token.start()).as(sql).isGreaterThanOrEqualTo(end);
                assertThat(sql.substring(token.start(), token.end())).isEqualTo(token.text());
                end = token.end();
            }
        }
    }

    @Test
    void onlyAQuotedNameKeepsItsCaseAndIsNoKeyword() {
        List<Token> tokens = SqlScanner.tokens("FROM \"From\"");

        assertThat(tokens).extracting(Token::exactName).containsExactly("from", "From");
        assertThat(tokens).extracting(token -> token.is("from")).containsExactly(true, false);
    }
}
