package dev.sqlwarehouse.analysis.lineage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An origin reads {@code =t.a} if copied, {@code (t.a t.b)} if computed, and {@code ?} if unknown. */
class QueryTracerTest {
    private static final Map<Relation, Projection> TABLES = Map.ofEntries(
            table("t", true, "id", "a", "b"),
            table("u", true, "id", "c"),
            table("odd", true, "odd.id", "id", "day"),
            table("undescribed", false),
            table("other", false));

    private static Map.Entry<Relation, Projection> table(String name, boolean complete, String... columns) {
        return Map.entry(
                new Relation("s", name),
                Projection.of(List.of(columns), complete, column -> Origin.copyOf(name, column)));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select A, (b) as x, a + b as y, 1 as z, true as w from s.t              | a=t.a x=t.b y(t.a t.b) z() w()
            select * from s.t                                                       | id=t.id a=t.a b=t.b
            select q.*, a from s.t join s.u as q on q.id = t.id                     | id=u.id c=u.c a=t.a
            select * exclude (id) replace (a + b as a) from s.t                     | a(t.a t.b) b=t.b
            select a, from s.t                                                      | a=t.a
            with x (p, q) as (select a, b from s.t), y as (select q from x) select * from y | q=t.b
            with t as (select c as a from s.u) select x.a, y.a as z from t x, s.t y | a=u.c z=t.a
            select * from s.t join s.u using (id)                                   | id=t.id a=t.a b=t.b c=u.c
            select id from s.t right join s.u using (id)                            | id=u.id
            select id from s.t natural full join s.u                                | id=t.id=u.id
            select a, b from s.t union all select c, 0 from s.u                     | a=t.a=u.c b(t.b)
            select a, id from s.t union all by name select id, c as a from s.u      | a=t.a=u.c id=t.id=u.id
            select a from s.t except select c from s.u                              | a=t.a
            select sum(a) over (partition by id order by b) as x from s.t           | x(t.a t.b t.id)
            select rank() over w as x, a from s.t window w as (order by b)          | x(t.b) a=t.a
            select count(*) as n, count(*) filter (where b > 0) as m from s.t       | n() m(t.b)
            select (select max(c) from s.u where u.id = a) as x from s.t            | x(t.a u.c u.id)
            select exists (select * from s.u where c = b) as x from s.t             | x(t.b u.c)
            select a + 1 as x, x * b as y, b as a, a as z from s.t                  | x(t.a) y(t.a t.b) a=t.b z=t.a
            select x from s.t cross join unnest(a) as e (x)                         | x(t.a)
            select y from s.t, lateral (select b + 1 as y) as l                     | y(t.b)
            select * from (values (1, 'a'), (2, 'b')) as v (n, m)                   | n() m()
            select a.field as x, b[id] as y, to_json(t) as z from s.t               | x(t.a) y(t.b t.id) z(t.a t.b t.id)
            select list_transform(a, e -> e + b) as x from s.t                      | x(t.a t.b)
            select "odd.id", day from s.odd                                         | odd.id=odd.odd.id day=odd.day
            select x, a from s.undescribed, s.t                                     | x=undescribed.x a=t.a
            with recursive r (x, y) as (select a, b from s.t union all select y, x from r) select x from r | x=t.a=t.b
            """)
    void tracesEachColumn(String sql, String expected) {
        assertThat(columnsOf(sql)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select x, other.y from s.undescribed, s.other                           | x? y=other.y
            select nowhere, a from s.t                                              | nowhere? a=t.a
            select id from s.t, s.u                                                 | id?
            select x from elsewhere.t                                               | x?
            select x from read_csv('f.csv')                                         | x?
            select x + 1 as y, y as z from s.undescribed                            | y(undescribed.x) z?
            select a from s.t union all select * from s.undescribed                 | a?
            select z from (select * from s.t join s.u using (id)) as j (w, x, y, z) | z?
            select a from (select columns('a') from s.t) as q                       | a?
            select x from s.t pivot (sum(a) for b in ('x'))                         | x?
            """)
    void marksWhatItCannotTellAsUnknown(String sql, String expected) {
        assertThat(columnsOf(sql)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select a from s.t order by b                                            | ()
            select a from s.t order by b limit 1                                    | (t.b)
            select a from s.t order by 1 limit 1                                    | (t.a)
            with x as (select * from s.t where b > 0) select a from x               | (t.b)
            select a from s.t left join s.u on u.id = t.id                          | (t.id u.id)
            select a from s.t where id in (select c from s.u)                       | (t.id u.c)
            select a + 1 as x, sum(b) as y from s.t group by 1                      | (t.a)
            select a + 1 as x, sum(b) as y from s.t group by x having max(id) > 0   | (t.a t.id)
            select a, sum(b) as y from s.t group by all                             | (t.a)
            select a, sum(b) as y from s.t group by rollup (a)                      | (t.a)
            select a from s.t qualify row_number() over (partition by id order by b) = 1 | (t.b t.id)
            select distinct a, b from s.t                                           | (t.a t.b)
            select distinct on (id) a from s.t order by id, b                       | (t.b t.id)
            select a from s.t union all select c from s.u                           | ()
            select a from s.t union select c from s.u                               | (t.a u.c)
            select a from s.t except select c from s.u                              | (t.a u.c)
            select id, unnest(a) as x from s.t                                      | (t.a)
            select distinct * from s.undescribed                                    | ?
            select a // b as x from s.t                                             | ()
            with final as (select a, from s.t where b > 0), errors as (from final) from errors | (t.b)
            select a from s.t anti join s.u using (id)                              | ?
            """)
    void tellsWhatDecidesTheRows(String sql, String expected) {
        assertThat(spell(QueryTracer.trace(sql, TABLES).result().rows())).isEqualTo(expected);
    }

    private static String columnsOf(String sql) {
        return QueryTracer.trace(sql, TABLES).result().fields().stream()
                .map(field -> field.name() + spell(field.origin()))
                .collect(joining(" "));
    }

    private static String spell(Origin origin) {
        var inputs = origin.inputs().stream().sorted().map(input -> input.node() + "." + input.column());
        return switch (origin.kind()) {
            case COPIED -> inputs.collect(joining("=", "=", ""));
            case COMPUTED -> inputs.collect(joining(" ", "(", ")"));
            case UNKNOWN -> "?";
        };
    }
}
