package dev.sqlwarehouse.app.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.sql.TimeZones;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @Test
    void theCommandLineBeatsThePomWhichTakesNoShortForms() {
        var settings = new Settings(
                Map.of("select", "a", "var.days", "7"),
                Map.of(
                        "warehouse.select",
                        "b",
                        "exclude",
                        "c",
                        "warehouse.schema",
                        "dev",
                        "warehouse.var.days",
                        "1",
                        "var.other",
                        "2"));
        assertThat(settings.text(Setting.SELECT)).isEqualTo("a");
        assertThat(settings.text(Setting.EXCLUDE)).isEmpty();
        assertThat(settings.text(Setting.SCHEMA)).isEqualTo("dev");
        assertThat(settings.vars().canonical()).isEqualTo("{days: 7}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            warehouse.shema => warehouse.schema
            warehouse.username => warehouse.user
            warehouse.jdbcUrl => warehouse.url
            warehouse.vars.days => warehouse.var.days
            full-refresh => fullRefresh
            selct => select
            models => select
            schema => warehouse.schema
            """)
    void refusesAMisspeltFlag(String written, String meant) {
        assertThatThrownBy(() -> new Settings(Map.of(written, "x"), Map.of()))
                .hasMessageContaining("did you mean -D" + meant + "?");
    }

    @Test
    void refusesAMisspeltPropertyInThePom() {
        assertThatThrownBy(() -> new Settings(Map.of(), Map.of("warehouse.thread", "2")))
                .hasMessageContaining("did you mean warehouse.threads?");
    }

    @Test
    void letsOtherPropertiesThrough() {
        var settings = new Settings(
                Map.of("schema", "dev", "skipTests", "true", "excludes", "x", "secret", "x"),
                Map.of("warehouse.schema", "dev", "warehouse.version", "1", "warehouse.host", "db"));
        assertThat(settings.text(Setting.SCHEMA)).isEqualTo("dev");
    }

    @Test
    void anUnsetVariableNeverChoosesWhereToBuild() {
        assertThatThrownBy(() -> new Settings(Map.of("warehouse.schema", ""), Map.of()))
                .hasMessageContaining("is empty");
        assertThatThrownBy(() -> new Settings(Map.of(), Map.of("warehouse.schema", "${env.SCHEMA}")))
                .hasMessageContaining("could not resolve");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-01-31", "2024-01-31 00:00:00", "2024-01-31T00:00Z", "2024-01-31T08:00:00+08:00"})
    void readsAsOfInUtc(String written) {
        assertThat(new Settings(Map.of("asOf", written), Map.of())
                        .runOptions(Instant.MAX, new RunOptions.Zones(TimeZones.UTC, Optional.empty()), false)
                        .asOf())
                .isEqualTo(Instant.parse("2024-01-31T00:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            31/01/2024 => ISO-8601
            2024-02-30 => ISO-8601
            2025-01-02 => in the future
            """)
    void refusesAsOf(String written, String cause) {
        var settings = new Settings(Map.of("asOf", written), Map.of());
        assertThatThrownBy(() -> settings.runOptions(
                        Instant.parse("2025-01-01T00:00:00Z"),
                        new RunOptions.Zones(TimeZones.UTC, Optional.empty()),
                        false))
                .hasMessageContaining(cause);
    }
}
