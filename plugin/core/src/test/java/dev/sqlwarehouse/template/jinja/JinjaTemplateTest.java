package dev.sqlwarehouse.template.jinja;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.template.TemplateLimits;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JinjaTemplateTest {
    private static final Pattern CASE = Pattern.compile("(.*) ⟶ «(.*)»");

    static Stream<Arguments> cases() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/jinja/cases.txt")).stream()
                .map(CASE::matcher)
                .filter(Matcher::matches)
                .map(parts -> Arguments.of(
                        parts.group(1).replace('⏎', '\n'), parts.group(2).replace('⏎', '\n')));
    }

    private static String render(String template) {
        return new JinjaTemplate(template, Location.of("models/a.sql"))
                .render(new Run((name, file) -> Optional.empty()))
                .text();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void printsWhatJinja2Does(String template, String expected) {
        if (expected.equals("✗")) {
            assertThatThrownBy(() -> render(template))
                    .as(template)
                    .isInstanceOf(WarehouseException.class)
                    .hasMessageStartingWith("models/a.sql:1: ");
        } else {
            assertThat(render(template)).as(template).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
        a⏎{% if true %}⏎b => :2: this if is never closed
        a⏎⏎{{ 'a' + 1 }} => :3: '+' does not work between str and int
        {% macro m() %}⏎{{ gone.x }}{% endmacro %}⏎{{ m() }} => :2: 'gone' is undefined
        {% macro m(first) %}{% endmacro %}⏎{{ m(frist=1) }} => did you mean 'first'?
        {% macro m() %}{{ m() }}{% endmacro %}{{ m() }} => limit of 100 levels
        {{ range(2000000) }} => limit of 1,000,000 items
        {{ 'a' * 20000000 }} => limit of 16,000,000 characters
        {% set n = namespace(t='a') %}{% for i in range(99) %}{% set n.t = n.t ~ n.t %}{% endfor %} => limit of 16,000,000 characters
        {% set l = [1] %}{% for i in range(99) %}{% do l.extend(l) %}{% endfor %} => limit of 1,000,000 items
        {{ 9 ** 999999999 }} => limit of about 4,000 digits
        {% set l = [] %}{% do l.append(l) %}{{ l }} => limit of the Java stack
        {{ return(1) }} => return is used outside a macro
        """)
    void aMistakeHasItsLineAndCause(String template, String message) {
        assertThatThrownBy(() -> render(template.replace('⏎', '\n')))
                .hasMessageStartingWith("models/a.sql:")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(
            strings = {
                "{% for a in range(999999) %}{% for b in range(999999) %}{% endfor %}{% endfor %}",
                "{% set n = namespace(a=[], b=[]) %}{% for i in range(60) %}{% set n.a, n.b = [n.a, n.a], [n.b, n.b] %}{% endfor %}{{ n.a == n.b }}"
            })
    void workWithoutAnEndIsStopped(String template) {
        var context = new Run.Context() {
            @Override
            public Optional<Py> lookUp(String name, String file) {
                return Optional.empty();
            }

            // As if the limit had passed already.
            @Override
            public Duration waited() {
                return Duration.ofSeconds(-TemplateLimits.MOST_SECONDS);
            }
        };
        var endless = new JinjaTemplate(template, Location.of("models/a.sql"));
        assertThatThrownBy(() -> endless.render(new Run(context)))
                .hasMessageContaining("models/a.sql:1: rendering passed the limit of 5 seconds");
    }
}
