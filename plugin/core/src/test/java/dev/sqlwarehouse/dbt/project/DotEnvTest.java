package dev.sqlwarehouse.dbt.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.project.TextFile;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The expected values are those that python-dotenv 1.2 gives. */
class DotEnvTest {
    private static Map<String, String> read(String text) {
        return DotEnv.read(new TextFile(".env", text), Map.of("SHELL_SET", "shell"));
    }

    @Test
    void valuesAreReadAsDbtReadsThem() {
        assertThat(read("""
                # A=comment
                export PLAIN = two words # and a comment
                HASH=a#b\r
                BLANK= # nothing
                SINGLE='it\\'s \\n # kept'  # dropped
                DOUBLE="one\\ttwo \\d
                NOT_A_NAME=three"
                SHELL_SET=file
                JOINED=${SHELL_SET}/${HASH}/${UNSET:-else}/${UNSET}/$HASH
                set -a
                BARE_NAME
                TWICE=1
                TWICE=2"""))
                .isEqualTo(Map.of(
                        "PLAIN", "two words",
                        "HASH", "a#b",
                        "BLANK", "",
                        "SINGLE", "it's \\n # kept",
                        "DOUBLE", "one\ttwo \\d\nNOT_A_NAME=three",
                        "SHELL_SET", "shell",
                        "JOINED", "shell/a#b/else//$HASH",
                        "TWICE", "2"));
    }

    @Test
    void aLongValueFitsTheStack() {
        assertThat(read("KEY=\"" + "ab\\n".repeat(50_000) + "\"").get("KEY")).hasSize(150_000);
    }

    @Test
    void anOpenQuoteIsRefusedWithoutItsValue() {
        assertThatThrownBy(() -> read("A=1\nB=\"hunter2\n"))
                .hasMessageContaining(".env:2")
                .hasMessageNotContaining("hunter2");
    }
}
