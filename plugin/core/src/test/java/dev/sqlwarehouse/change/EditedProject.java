package dev.sqlwarehouse.change;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A small project from a seed, and random edits to it. Every model has the integer columns id, a, b and c, in some order. */
final class EditedProject {
    static final int MODELS = 8;

    /** What ends a recursion is printed by the template, out of the reach of {@link TokenEdits}. LIST is a select list, P and Q are parents, and X is an expression over P's columns. */
    private static final List<String> SHAPES = List.of(
            "select LIST from P",
            "select LIST from P where X > 1",
            "select * from P",
            "with one as (select LIST from P), two as (select LIST from one) select * from two",
            "with one as (select * from P) select LIST from one",
            "select id, a, b, c from (select LIST from P) as t(id, a, b, c)",
            "select id, a, b, c from (select LIST from P union all select LIST from Q) as t",
            "select LIST from (select id, a, b, c from P union select id, a, b, c from Q) as t",
            "select distinct LIST from P",
            "select 0 as id, X as a, cast(count(*) as int) as b, min(X) as c from P group by 2",
            "select min(id) as id, max(X) as a, 1 as b, 2 as c from P",
            "select LIST from (select p.id, p.a, q.b, q.c from P as p left join Q as q on q.id = p.id) as t",
            "select id, X as a, cast(sum(X) over (partition by X) as int) as b, 0 as c from P",
            "select id, X as a, (select max(X) from Q) as b, 0 as c from P",
            "select LIST from P as p where exists (select X from Q as q where q.a = p.id)",
            "select LIST from P order by 1, 2, 3, 4 limit 3",
            "select p.id, q.a, p.b, q.c from P as p left join P as q on q.id = p.a",
            "select q.* from P as p inner join P as q on q.id = p.b and p.c > 1",
            "select id, p.a, q.b, p.c from P as p full join Q as q using (id)",
            "select X as id, b as a, cast(sum(c) as int) as b, 0 as c from P group by rollup (1, 2)",
            "with one as (select id, a, a as b, c from P) select a as id, b as a, min(c) as b, 1 as c from one group by cube (a, b)",
            "select id, max(X) as a, min(b) as b, 0 as c from P group by id, a having a > 1",
            "select id, X as a, b, c from P qualify rank() over (order by a desc) < 4",
            "select id, X as a, b, c from P order by a + 1 desc, 1, 2, 3, 4 limit 3",
            "select p.id, t.a, t.b, p.c from P as p, (values (1, 2), (3, 4)) as t(a, b)",
            "select id, (select max(q.a + p.b) from P as q where q.id < p.id) as a, b, c from P as p",
            "select id, a, b, c from (select id, X as x, x + 1 as a, b, c from P) as t",
            "select distinct on (a) id, X as a, b, c from P order by a, 1, 3, 4",
            "select * replace (X as a) from P where b > 0",
            "select id, a, b, c from (select * exclude (a), X as a from P) as t",
            "select LIST from (select id, a, b, c from P except select id, a, b, 0 from Q) as t",
            "with recursive r(n, x, y, z) as (select 0, 1, 1, max(X) from P union all select ${'n + 1'}, y, z, z + DIGIT from r ${'where n < 3'}) select n as id, x as a, 0 as b, 0 as c from r");

    private static final List<String> EXPRESSIONS = List.of(
            "a",
            "b",
            "c",
            "id",
            "a - b",
            "b - a",
            "c + 1",
            "c + 2",
            "coalesce(a, 0)",
            "7",
            "case when b > 2 then a end");
    private static final List<String> KINDS = List.of("view", "table", "table", "dynamic", "ephemeral");
    private static final Pattern PART = Pattern.compile("\\b(LIST|P|Q|X|DIGIT)\\b");
    private static final int CHOICES = 24;
    private static final int SHAPE = 0;
    private static final int KIND = 1;
    private static final int LAYOUT = 2;

    final Random random;
    private final int[][] choices = new int[MODELS][];

    EditedProject(long seed) {
        random = new Random(seed);
        Arrays.setAll(choices, model -> random.ints(CHOICES, 0, 1000).toArray());
    }

    /** The model's template after one of its choices, such as its shape or an expression, is made anew. */
    String rewritten(int model) {
        int[] before = choices[model].clone();
        choices[model][random.nextInt(random.nextBoolean() ? CHOICES / 2 : CHOICES)] = random.nextInt(1000);
        String template = template(model);
        choices[model] = before;
        return template;
    }

    private String kindOf(int model) {
        return KINDS.get(choices[model][KIND] % KINDS.size());
    }

    String template(int model) {
        int[] own = choices[model];
        PrimitiveIterator.OfInt next = Arrays.stream(own).skip(LAYOUT + 1).iterator();
        String sql = PART.matcher(SHAPES.get(own[SHAPE] % SHAPES.size()))
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "LIST" -> list(next);
                            case "X" -> expression(next);
                            case "DIGIT" -> String.valueOf(next.nextInt() % 10);
                            default ->
                                model == 0
                                        ? "${source('raw', 't')}"
                                        : "${ref('m" + Math.max(0, model - 1 - next.nextInt() % 3) + "')}";
                        }));
        return "<@config materialized='" + kindOf(model) + "'/>\n"
                + (own[LAYOUT] % 2 == 0 ? sql : "-- " + own[LAYOUT] + "\n" + sql.replace(" from ", "\nFROM "));
    }

    private static String list(PrimitiveIterator.OfInt next) {
        List<String> items = new ArrayList<>(List.of("id"));
        Stream.of("a", "b", "c").forEach(name -> items.add(expression(next) + " as " + name));
        Collections.swap(items, 3, 1 + next.nextInt() % 3);
        return String.join(", ", items);
    }

    private static String expression(PrimitiveIterator.OfInt next) {
        return "(" + EXPRESSIONS.get(next.nextInt() % EXPRESSIONS.size()) + ")";
    }
}
