package dev.sqlwarehouse.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectLoadingTest {
    private TestProject project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
    }

    @Test
    void theTemplateBeatsYamlWhichBeatsTheNearestFolder() {
        project.write(
                "warehouse.yml", "models: {+schema: top, +tags: all, marts: {+schema: mart, +materialized: table}}");
        project.write(
                "models/marts/schema.yml",
                "models: [{name: b, config: {schema: yaml}}, {name: c, config: {schema: yaml, tags: own}}]");
        project.write("models/top.sql", "select ${ref('a')}, ${ref('b')}, ${ref('c')}, ${this}");
        project.write("models/marts/a.sql", "select 1");
        project.write("models/marts/b.sql", "select 1");
        project.write("models/marts/c.sql", "<@config schema=1 alias=\"d\"/>select 1");
        project.succeeds("compile");
        assertThat(compiled("models/top.sql"))
                .isEqualTo("select analytics_mart.a, analytics_yaml.b, analytics_1.d, analytics_top.top");
        assertThat(project.succeeds("ls -Dselect=tag:all,tag:own -Dformat=csv"))
                .endsWith("path\nc,table,models/marts/c.sql\n");
    }

    @Test
    void printsAllMistakesTogetherAndWritesNothing() {
        project.write("models/a.sql", "-- b is read below\nselect * from ${ref('b')}");
        project.write("models/b.sql", "-- a is read below\nselect * from ${ref('a')}");
        project.write("models/c.sql", "select 1");
        project.write("models/more/c.sql", "select 2");
        project.write("models/d.sql", "<@config alias=\"C\"/>select 1");
        project.write("models/e.sql", "select ${");
        project.write("models/schema.yml", "models:\n  - name: c\n    colums: []");
        project.closeBetweenGoals();
        assertThat(project.fails("build"))
                .containsPattern("models/[ab].sql:2: there is a cycle")
                .contains(
                        "models/more/c.sql: the name 'c' is already taken by models/c.sql",
                        "models/d.sql: this would build",
                        "models/e.sql:1: broken template",
                        "models/schema.yml:3: unknown key 'colums'",
                        "did you mean 'columns'?");
        assertThat(project.file("./target")).doesNotExist();
        assertThat(project.file("./warehouse.duckdb")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            modles: [] => did you mean 'models'?
            profile: shop => warehouse.url
            models: {shop: {marts: {+materialized: table}}} => no level for the project's name
            models: {mart: {+materialized: table}} => did you mean 'marts'?
            models: {+materialized: tabel} => did you mean 'table'?
            models: {+schema: "${ref('orders')}"} => YAML may use var, env_var and target
            models: {+schema: "{{ var('s') }}"} => ${var('s')}
            models: {+schema: {{ var('s') }}} => Jinja
            models: {+schema: ${var('s')}} => double quotes
            models: {+schema: "${missing}"} => 'missing' is not defined
            models: {+schema: a, +schema: b} => given twice
            models: [{name: order}] => did you mean 'orders'?
            models: [{description: nameless}] => 'name' is missing
            models: [{name: orders, columns: [{name: id, data_tests: [uniqe]}]}] => did you mean 'unique'?
            models: [{name: orders, data_tests: [not_null]}] => needs a column
            models: [{name: orders, columns: [{name: id, data_tests: [accepted_values]}]}] => 'values' is missing
            models: [{name: orders, data_tests: [{unique: {column_name: id, severity: warning}}]}] => warn
            models: [{name: orders, data_tests: [{above: {column_name: id}}]}] => required parameter "least"
            models: [{name: orders, data_tests: [{above: {column_name: id, lest: 1}}]}] => "lest"
            models: [{name: orders, data_tests: [faulty]}] => 'colum' is not defined (in macros/tests.ftl:2)
            sources: [{name: raw, tables: [{name: t}, {name: t}]}] => declared twice
            sources: raw => 'key: value' pairs
            """)
    void namesTheLineAndTheFixInYaml(String mistake, String advice) {
        project.write("models/marts/orders.sql", "select 1 as id");
        project.write(
                "macros/tests.ftl",
                "<#macro test_above model column_name least>select 1</#macro>\n<#macro test_faulty model>${colum}</#macro>");
        project.write("warehouse.yml", "version: 2\n" + mistake);
        assertThat(project.fails("compile")).startsWith("warehouse.yml:2: ").contains(advice);
    }

    @Test
    void aSlipInASourceDoesNotBlameItsReaders() {
        project.write("warehouse.yml", "sources: [{name: raw, shema: x, tables: [{name: t, colums: []}]}]");
        project.write("models/m.sql", "select * from ${source('raw', 't')}");
        assertThat(project.fails("compile")).contains("'shema'", "'colums'").doesNotContain("models/m.sql");
    }

    @Test
    void rendersYamlValuesAndUsersOwnTests() {
        project.write(
                "macros/tests.ftl",
                "<#macro test_above model column_name least>select * from ${model} where ${column_name} <= ${least}</#macro>");
        project.write("warehouse.yml", """
    vars: {key: id, states: [new, paid]}
    sources:
      - name: raw
        schema: "${target.schema}_raw"
        description: costs ${price}
        tables:
          - name: t
            columns:
              - name: "${var('key')}"
                data_tests:
                  - above: {arguments: {least: 5}}
                  - accepted_values: {values: "${var('states')}"}
    """);
        project.succeeds("compile -Dvar.key=code");
        assertThat(compiled("warehouse.yml/source_above_raw_t_code.sql"))
                .isEqualTo("select * from analytics_raw.t where code <= 5");
        assertThat(compiled("warehouse.yml/source_accepted_values_raw_t_code.sql"))
                .contains("'new', 'paid'");
    }

    @Test
    void inlinesEphemeralModelsAndLeavesOutDisabledOnes() {
        project.write("models/a.sql", "<@config materialized=\"ephemeral\"/>select 1 as n -- one");
        project.write("models/b.sql", "<@config materialized=\"ephemeral\"/>select n + 1 as n from ${ref('a')};");
        project.write("models/c.sql", "with own as (select n from ${ref('b')}) select n * 10 as n from own");
        project.write("models/off.sql", "<@config enabled=false/>select * from ${ref('gone')}");
        project.write("tests/of_off.sql", "select * from ${ref('off')}");
        project.succeeds("build");
        assertThat(project.relations("analytics")).containsExactly("c");
        assertThat(project.rows("select n from analytics.c")).containsExactly("20");

        project.write("models/d.sql", "select 'cut off'\nfrom ${ref('off')}");
        assertThat(project.fails("compile")).startsWith("models/d.sql:2: 'off' is disabled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsFilesWithAByteOrderMarkAndAnyLineEnd(String end) {
        project.write("warehouse.yml", "\uFEFF---\nvars:\n\n  city: Zürich  # a note\n".replace("\n", end));
        project.write("models/m.sql", "\uFEFF-- a note\nselect '${var('city')}';\n\n".replace("\n", end));
        project.succeeds("compile");
        assertThat(compiled("models/m.sql")).isEqualTo("-- a note\nselect 'Zürich'");
    }

    @Test
    void takesANoBreakSpaceAsASpaceExceptInText() {
        project.write("models/m.sql", "select\u00a0'a\u00a0b'\u00a0as\u00a0c");
        project.succeeds("compile");
        assertThat(compiled("models/m.sql")).isEqualTo("select 'a\u00a0b' as c");
    }

    @Test
    void refusesFilesPastALimitOrInAnotherEncoding() throws IOException {
        project.write("models/large.sql", " ".repeat(17 << 20));
        Files.writeString(project.file("models/latin.sql"), "select 'é'", StandardCharsets.ISO_8859_1);
        project.write("deep.yml", "vars: " + "[".repeat(200) + "]".repeat(200));
        var aliases = new StringBuilder("anchors:\n  a0: &a0 [x, x]\n");
        for (int level = 1; level < 40; level++) {
            aliases.append("  a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(level, level - 1));
        }
        project.write("aliases.yml", aliases.toString());
        assertThat(project.fails("compile"))
                .contains(
                        "limit of 16 MB",
                        "latin.sql: the file is not UTF-8",
                        "limit of 100 levels",
                        "limit of 2,000,000 values");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            from analytics.orders => ${ref('orders')}
            from (select 1) a join ORDERS on true => ${ref('orders')}
            from raw.events => ${source('raw', 'events')}
            from analytics.m => ${this}
            """)
    void warnsOfATableNamedDirectly(String clause, String call) {
        assertThat(compileBesideOrders("select 1 as orders_seen\n" + clause))
                .contains("[WARN] models/m.sql:2: ", "write " + call);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "with orders as (select * from ${ref('orders')}) select * from orders",
                "with orders(id) as (select 1) select * from orders",
                "with orders as materialized (select 1) select * from orders",
                "select 'from orders' /* from orders */ -- join analytics.orders",
                "select extract(year from orders), a is distinct from orders from ${ref('orders')}",
                "select * from elsewhere.orders",
                "select * from m"
            })
    void raisesNoFalseAlarm(String sql) {
        assertThat(compileBesideOrders(sql)).doesNotContain("[WARN]");
    }

    private String compileBesideOrders(String sql) {
        project.write("warehouse.yml", "sources: [{name: raw, tables: [{name: events}]}]");
        project.write("models/orders.sql", "select 1");
        project.write("models/m.sql", sql);
        return project.succeeds("compile");
    }

    private String compiled(String path) {
        return project.read("./target/warehouse/compiled/" + path)
                .strip()
                .replace("\"", "")
                .replace("warehouse.", "");
    }
}
