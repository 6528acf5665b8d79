package dev.sqlwarehouse.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.testing.MemoryProject;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilationTest {
    private final MemoryProject project = new MemoryProject()
            .with(
                    "models/sources.yml",
                    "sources: [{name: eu, database: eu, schema: raw, tables: [{name: events}]}, {name: us, database: us, schema: raw, tables: [{name: events}]}]")
            .with("models/items.sql", "select 1 as id");

    private Sql compiled(String template) {
        return project.with("models/m.sql", template)
                .compile()
                .manifest()
                .node("model.shop.m")
                .queries()
                .get(0)
                .sql();
    }

    @Test
    void problemsAreAValueAndTheNextCompilationStartsClean() {
        Compilation broken = project.with("models/m.sql", "\nselect * from ${ref('itmes')}")
                .with("stray.sql", "")
                .compile();

        assertThat(broken.problems())
                .singleElement()
                .extracting(Problem::location)
                .isEqualTo(new Location("models/m.sql", 2));
        assertThat(broken.warnings()).singleElement().asString().contains("stray.sql is not read");
        assertThat(project.with("models/m.sql", "select 2").compile().problems())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            select items.id from ${ref('items')} => select items.id from (R) as "items"
            select i.id from ${ref('items')} i => select i.id from (R) i
            select * from x, ${ref('items')} where true => select * from x, (R) as "items" where true
            select * from (${ref('items')} join x using (id)) => select * from ((R) as "items" join x using (id))
            select ${ref('items')}.id from ${ref('items')} => select "items".id from (R) as "items"
            select '${ref('items')}' from ${ref('items')} /* ${ref('items')} */ => select '"analytics"."items"' from (R) as "items" /* "analytics"."items" */
            ${'select * from ' + ref('items')} => select * from (R) as "items"
            <#assign q>select * from ${ref('items')}</#assign>${q} => select * from (R) as "items"
            <#compress>select  * from ${ref('items')}</#compress> => select * from (R) as "items"
            select * from ${ref('items')?replace('"', '')} => select * from (R) as "items"
            select ${ref('items')?length} as n => select 19 as n
            select 1, analytics.items from ${ref('items')} as analytics => select 1, analytics.items from (R) as analytics
            select * from ${ref('items')}, other.analytics.x => select * from (R) as "items", other.analytics.x
            """)
    void aHoleIsFilledAsItsPlaceInTheQueryNeeds(String template, String filled) {
        assertThat(compiled(template).fill(Map.of("model.shop.items", "(R)"))).isEqualTo(filled);
    }

    @Test
    void tablesThatDifferOnlyInTheirCatalogAreDifferentHoles() {
        Sql sql = compiled(
                "select * from ${source('eu', 'events')} union all ${'select * from ' + source('us', 'events')}");

        assertThat(sql.fill(Map.of("source.shop.us.events", "(US)")))
                .isEqualTo("select * from \"eu\".\"raw\".\"events\" union all select * from (US) as __input_1");
    }

    @Test
    void eachLineKnowsWhereItCameFrom() {
        project.with("macros/m.ftl", "<#macro total>\n  sum(n)\n</#macro>")
                .with("models/e.sql", "<@config materialized='ephemeral'/>\n\nselect 1 as n");
        Sql sql = compiled("""
                <@config
                    materialized='table'/>
                select
                <#list 1..2 as n>
                  1,
                </#list>
                  1,
                  ${'2,\\n3,'}
                <@total/>
                from ${ref('e')}""");
        List<String> lines = sql.text().lines().toList();

        assertThat(IntStream.range(0, lines.size())
                        .filter(index -> !lines.get(index).isBlank()
                                && sql.originOf(index + 1).line() > 0)
                        .mapToObj(index ->
                                sql.originOf(index + 1) + " " + lines.get(index).strip()))
                .containsExactly(
                        "models/e.sql:3 select 1 as n",
                        "models/m.sql:3 select",
                        "models/m.sql:5 1,",
                        "models/m.sql:5 1,",
                        "models/m.sql:7 1,",
                        "models/m.sql:8 2,",
                        "models/m.sql:8 3,",
                        "macros/m.ftl:2 sum(n)",
                        "models/m.sql:10 from \"__cte__e\"");
    }

    @Test
    void aLineOfTheFilledQueryLeadsBackToTheCompiledOne() {
        Sql sql = compiled("select\n* from ${ref('items')}\nwhere true");
        Map<String, String> threeLines = Map.of("model.shop.items", "(\nR\n)");

        assertThat(IntStream.rangeClosed(1, 5).map(line -> sql.lineBeforeFilling(line, threeLines)))
                .containsExactly(1, 2, 2, 2, 3);
    }

    @Test
    void followsALongChainButLimitsInlining() {
        project.with("models/m0.sql", "select 1");
        IntStream.range(1, 5000)
                .forEach(index ->
                        project.with("models/m" + index + ".sql", "select * from ${ref('m" + (index - 1) + "')}"));
        assertThat(project.compile().manifest().dag().withAncestors(List.of("model.shop.m4999"), Integer.MAX_VALUE))
                .hasSize(5000);

        IntStream.range(0, 250)
                .forEach(index -> project.with(
                        "models/e" + index + ".sql",
                        "<@config materialized='ephemeral'/> select * from ${ref('"
                                + (index == 0 ? "items" : "e" + (index - 1)) + "')}"));
        IntStream.range(0, 5000).forEach(index -> project.without("models/m" + index + ".sql"));
        assertThatThrownBy(project.compile()::manifest).hasMessageContaining("limit of 200 ephemeral models");
    }

    @Test
    void everyUnknownKeyOfAModelIsHeardOfAtOnceAndADocBlockWarns() {
        Compilation compilation = project.with("models/m.sql", "<@config materialised='table'/> select 1")
                .with(
                        "models/m.yml",
                        "models: [{name: m, descripton: x, config: {tag: a}, columns: [{name: id, type: int, description: \"{{ doc('id') }}\"}]}]")
                .compile();

        assertThat(compilation.problems())
                .extracting(problem -> problem.cause().split("'", -1)[1])
                .containsExactlyInAnyOrder("materialised", "descripton", "tag", "type");
        assertThat(compilation.warnings()).singleElement().asString().contains("{{ doc(...) }} is Jinja");
    }
}
