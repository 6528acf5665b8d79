package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Percentages, amounts and the numbers that JSON itself lacks. */
class UnitsTest {
    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = PipeProject.onDuckDb(folder);
    }

    @Test
    void aColumnSaysWhatItsNumbersAreWrittenWith() {
        pipes.table("rate decimal(6,4)", "cost decimal(10,2)");
        pipes.land("a.csv", "rate,cost\n3.5%,\"$1,234.50\"\n-0.01 %,($7)\n100%,-$0.10\n,12\n");
        pipes.pipe("files: {path: landing/*}");
        assertThat(pipes.refusal()).contains("a.csv:2", "unit: \"%\"");

        pipes.pipe("files: {path: landing/*}, columns: {rate: {unit: '%'}, cost: {unit: $}}");
        pipes.ingest();

        pipes.assertLanded("rate, cost", "0.0350|1234.50", "-0.0001|-7.00", "1.0000|-0.10", "NULL|12.00");
        pipes.land("b.csv", "rate,cost\n1%,€5\n");
        assertThat(pipes.refusal()).contains("b.csv:2", "€5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " -Dwarehouse.largeFile=1"})
    void pythonsNanLoadsIntoADoubleAndNowhereElse(String size) {
        pipes.table("x double", "n integer");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("a.jsonl", "{\"x\": NaN, \"n\": 1}\n{\"x\": -Infinity, \"n\": 2}\n");

        pipes.project().succeeds("ingest" + size);

        pipes.assertLanded("n, isnan(x), x < 0", "1|true|false", "2|false|true");
        pipes.land("b.jsonl", "{\"x\": 1, \"n\": NaN}\n");
        assertThat(pipes.project().fails("ingest" + size)).contains("b.jsonl:1", "NaN");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{\"x\": +1}", "{\"x\": 1} // note", "{'x': 1}", "{\"x\": 01}", "{\"x\": .5}", "{\"x\": [1"})
    void noMessageNamesTheParsersOwnSettings(String line) {
        pipes.table("x double");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("a.jsonl", line + "\n");

        assertThat(pipes.refusal()).contains("a.jsonl:1").doesNotContain("Feature", "ALLOW_", "REDACTED", "enable");
    }
}
