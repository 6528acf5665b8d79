package dev.sqlwarehouse.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    private TestProject project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("macros/money.ftl", """
    <#function cents(column)><#return column + " * 100"></#function>
    <#macro pair name>${name}, ${name}</#macro>
    <#function broken()><#return missing + 1></#function>
    <#function empty()><#return missing></#function>
    """);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            ${1234567} ${0.12345678} ${7 / 2} ${true} => 1234567 0.12345678 3.5 true
            '#{1}', '${r'${'}x}', a ${'<@'} b, '\\d+' => '#{1}', '${x}', a <@ b, '\\d+'
            ${var('version')} ${var('days') + 1} ${var('zip')} ${var('absent', 'x')} => 1.10 4 007 x
            ${literal("it's")}, ${literal(var('countries'))}, 1-${literal(-2)} => 'it''s', 'CN', 'NO', 1-(-2)
            ${identifier('a"b')} ${target.engine} ${target.schema} => "a""b" duckdb analytics
            ${env_var('REGION')} ${env_var('UNSET', 'none')} ${var('place')} => north none north-3
            ${run_started_at} ${literal(run_started_at?date)} => 2024-01-31 06:00:00.000 date '2024-01-31'
            ${cents('price')} <@pair name="a"/> => price * 100 a, a
            <#list var('copied') as c>${c}<#sep>, </#list> => CN, NO
            '{{"a": 1}}'; -- done => '{{"a": 1}}'
            ${this} => "analytics"."m"
            """)
    void renders(String template, String sql) {
        project.setEnvironment("REGION", "north");
        project.write("warehouse.yml", """
    vars:
      version: 1.10
      days: 3
      zip: 007
      countries: [CN, NO]
      copied: "${var('countries')}"
      place: "${env_var('REGION')}-${var('days')}"
    """);
        project.write("models/m.sql", "select " + template);
        project.succeeds("compile -DasOf=2024-01-31T14:00+08:00");
        assertThat(project.read("./target/warehouse/compiled/models/m.sql")).isEqualTo("select " + sql + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {{ ref('base') }} => write ${ref('base')}
            '{{ var("x") }}' => write ${var("x")}
            {{ config(materialized='table', full_refresh=False) }} => <@config materialized='table' full_refresh=false/>
            {{ dbt_utils.generate_surrogate_key(['a']) }} => ${sql.surrogate_key(['a'])}
            {% if is_incremental() %} => <#if is_incremental()>
            {% for c in columns %} => <#list items as item>
            {% snapshot s %} => only the <@config/> and the SELECT
            {# note #} => <#-- ... -->
            <@config alias="{{ var('x') }}"/> => ${var('x')}
            <@config materialized="table"> => end the tag with a slash
            <@config tags="a", alias="b"/> => no commas
            <@config(materialized="table")/> => no parentheses
            <@config on-schema-change="fail"/> => underscores
            <@config tags="a" on-schema-change="fail"/> => no hyphens
            <@config materialized=table/> => put text in quotes
            <@config enabled=False/> => lower case
            <@config materialised="table"/> => did you mean 'materialized'?
            <@config materialized="tabel"/> => did you mean 'table'?
            where '${price}' = a => ${r'${'}
            where a <@ b => ${'<@'}
            where ${sql.regexp_extract('a', '\\d+')} => raw string
            <#if var('n', 1) > 5>a</#if> => gt or gte
            <#if not is_incremental()>a</#if> => not as !
            <#if is_incremental>a</#if> => with parentheses
            <#if true> a => closing tag
            ${reff('base')} => did you mean 'ref'?
            ${ref('bsae')} => did you mean 'base'?
            ${ref(base)} => text needs quotes
            ${ref('package', 'base')} => call it as ref(name)
            ${source('raw', 'events')} => declare it under 'sources'
            ${var('days')} => -Dvar.days=VALUE
            ${env_var('UNSET')} => UNSET is not set
            ${target.database} => target.engine, target.name, target.schema
            ${sql.datediff('a', 'b', 'day')} => did you mean 'sql.date_diff'?
            ${sql.date_trunc('days', 'a')} => did you mean 'day'?
            ${dbt_utils.star('a')} => sql.surrogate_key
            ${['a', 'b']} => literal(list)
            ${pair('a')} => <@name argument=value/>
            ${broken()} => (in macros/money.ftl:3)
            ${empty()} => check the names in its <#return>
            ; select 2 => more than one statement
            ${"freemarker.template.utility.ObjectConstructor"?new()} => cannot use Java classes
            ${'"java.io.File"?new()'?eval} => cannot use Java classes
            <@r'${"java.io.File"?new()}'?interpret/> => cannot use Java classes
            ${this?api.getClass()} => cannot use Java classes
            <#include "../../../../outside.txt"> => within the project's directory
            <#include "/../../../outside.txt" parse=false> => within the project's directory
            <#list 1..2000 as i>${"x"?right_pad(10000)}</#list> => limit of 16,000,000 characters
            ${literal(1..2000000)} => limit of 1,000,000 items
            """)
    void namesTheLineAndTheFix(String mistake, String advice) {
        project.write("./outside.txt", "private");
        project.write("models/base.sql", "select 1 as a");
        project.write("models/m.sql", "select 1\n" + mistake);
        assertThat(project.fails("compile"))
                .contains(advice)
                .containsPattern("^models/m.sql" + (advice.contains("16,") ? "" : ":2") + ": ")
                .doesNotContain("private");
    }

    @Test
    void refusesAStatementThatIsNoQuery() {
        project.write("models/m.sql", "-- mine\ncreate table t as select 1");
        assertThat(project.fails("compile")).contains("models/m.sql:2", "write only the SELECT");
    }

    @Test
    void endsEndlessRecursion() {
        project.write("models/m.sql", "<#macro again><@again/></#macro><@again/>");
        assertThat(project.fails("compile")).contains("models/m.sql", "give the recursion a case that ends it");
    }

    @Test
    @Tag("slow")
    void waitsForALoopingMacroOnlyOnce() {
        project.write("macros/spin.ftl", "<#macro spin><#list 1.. as i><#list 1.. as j></#list></#list></#macro>");
        project.write("models/a.sql", "<@spin/>");
        project.write("models/b.sql", "<@spin/>");
        assertThat(project.fails("compile")).containsOnlyOnce("limit of 5 seconds");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ref('a')", "$(ref('a'))", "{ref('a')}", "#{ref('a')}"})
    void refusesARefOutsideAnInterpolation(String written) {
        project.write("models/m.sql", "select 'from ref(''a'')' as text\nfrom " + written);
        assertThat(project.fails("compile")).contains("models/m.sql:2: ref('a') is not inside", "write ${ref('a')}");
    }

    @Test
    void refusesMacrosThatClashOrAreJinja() {
        project.write("macros/other.ftl", "<#-- in cents -->\n<#function cents(a)><#return a></#function>");
        project.write("macros/ported.ftl", "\n{% macro f(a) %}{{ a }}{% endmacro %}");
        assertThat(project.fails("compile"))
                .contains("macros/other.ftl:2: 'cents' is already", "macros/ported.ftl:2: this is Jinja", "<#function");
    }
}
