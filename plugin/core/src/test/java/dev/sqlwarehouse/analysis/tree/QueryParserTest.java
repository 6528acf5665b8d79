package dev.sqlwarehouse.analysis.tree;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryParserTest {
    /** Prints the blocks and the items of FROM clauses, with the text of each part that was left unread. */
    private static String shape(Syntax piece) {
        if (piece instanceof Unreadable unread) {
            return "?" + unread.stop().text();
        }
        if (piece instanceof From.Table table) {
            return table.relation().name();
        }
        String parts = piece.parts().stream()
                .map(QueryParserTest::shape)
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
        String name = piece instanceof From.Join join
                ? join.kind().name()
                : piece instanceof Block.SetOperation set
                        ? set.operator().text()
                        : piece.getClass().getSimpleName();
        return piece instanceof Expr ? parts : name + "(" + parts + ")";
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            select 1 from a, b left join c on true => Select(COMMA(a LEFT(b c)))
            select 1 from a union select 1 from b intersect select 1 from c => union(Select(a) intersect(Select(b) Select(c)))
            select 1 from a union all select 1 from b order by 1 limit 2 => Ordered(union(Select(a) Select(b)))
            with final as (select x, from a) from final => With(Select(a) Select(final))
            select (select max(x) from b) from a where exists (select 1 from c) => Select(Select(b) a Select(c))
            select * from (values (1), (2)) as v(x), unnest(x) => Select(COMMA(Derived(Values()) Generated()))
            select 1 from a anti join b on true where x => Select(?anti)
            select * from (from a semi join b) as p join c using (x) => Select(INNER(Derived(Select(?semi)) c))
            select 1 from a; drop table a => Select(?;)
            """)
    void readsWhatItKnowsAndLeavesTheLeastUnread(String sql, String expected) {
        assertThat(shape(QueryParser.parse(sql))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            a = 1 and (b and c) => a = 1|b|c
            a between 1 and 2 and b => a between 1 and 2|b
            a and b or c => a and b or c
            not a and b => not a|b
            case when a and b then c end and d => case when a and b then c end|d
            """)
    void splitsAConditionOnlyWhereAllPartsMustHold(String condition, String parts) {
        String sql = "select 1 from t where " + condition;

        assertThat(((Block.Select) QueryParser.parse(sql)).where().orElseThrow().conjuncts())
                .extracting(part -> part.span().in(sql))
                .containsExactly(parts.split("\\|"));
    }

    @Test
    void leavesUnreadWhatIsNestedTooDeeplyForTheStack() {
        assertThat(shape(QueryParser.parse("select " + "(".repeat(5_000) + "1" + ")".repeat(5_000))))
                .contains("?");
    }
}
