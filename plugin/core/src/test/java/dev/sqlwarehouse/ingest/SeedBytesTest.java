package dev.sqlwarehouse.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.seed.SeedTable;
import dev.sqlwarehouse.project.CsvOptions;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SeedBytesTest extends SeedFixture {
    @Test
    void keepsQuotesLineBreaksAndSpacesInText() {
        assertThat(load("id,v\r\n1,\"抖音, \"\"short\"\"\nvideo\"\r\n2,5\" pipe\r\n3, x \r\n"))
                .endsWith("1|抖音, \"short\"\nvideo", "2|5\" pipe", "3| x ");
    }

    @Test
    void refusesBrokenQuotingWhereItStarts() {
        assertRefused("id,v\n1,a\n2,\"b\n3,c\n", "seeds/c.csv:3", "never closes");
        assertRefused("id;v\n1;\"a\n2;\"b\"\n", "seeds/c.csv:2", "closing quote");
        assertRefused("id,v\n" + "1,a\n".repeat(500) + "2,\"b\n", "seeds/c.csv:502");
    }

    @Test
    void refusesBytesOfAnotherEncodingUntilItIsNamed() {
        byte[] content = "id;v\n1;a\n2;Zoë\n".getBytes(ISO_8859_1);
        assertThatThrownBy(() -> read(content)).hasMessageContainingAll("seeds/c.csv:3", "UTF-8", "encoding");

        encoding = Charset.forName("windows-1252");
        assertThat(lines(read(content))).endsWith("2|Zoë");
    }

    @Test
    void keepsAReplacementCharacterThatTheFileReallyHolds() {
        assertThat(load("v\nZo\ufffd\n")).endsWith("Zo\ufffd");
    }

    @Test
    void readsUtf16ByItsByteOrderMark() {
        assertThat(lines(read("\uFEFFid\tv\r\n1\t抖音\r\n".getBytes(UTF_16LE)))).endsWith("1|抖音");
        assertThatThrownBy(() -> read("id\tv\r\n".getBytes(UTF_16LE))).hasMessageContaining("encoding: UTF-16LE");
    }

    @Test
    void refusesWhatIsNotText() {
        assertRefused("id,v\n1,a\0\n", "seeds/c.csv:2", "NUL");
        assertRefused("PK\3\4\24\0", "workbook", "CSV UTF-8");
    }

    @Test
    void refusesPastItsLimits() {
        assertThat(read("v\n" + "x".repeat(3_000_000)).rowCount()).isOne();
        assertRefused("v\n" + "x".repeat(4_100_000), "seeds/c.csv:2", "4,000,000 characters");
        assertRefused("x".repeat(4_100_000), "seeds/c.csv:1", "4,000,000 characters");
        assertRefused("c,".repeat(1_601), "1,600 columns");
        assertRefused("a,b\n" + ",".repeat(20_000), "seeds/c.csv:2", "16,384 fields");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the file would not be sparse")
    void refusesAHugeFileWithoutReadingIt() throws IOException {
        Path huge = directory.resolve("huge.csv");
        try (var file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength((4L << 30) + 1);
        }

        assertThatThrownBy(() -> SeedTable.read(huge, "seeds/huge.csv", CsvOptions.DEFAULT))
                .hasMessageContainingAll("seeds/huge.csv", "4 GiB");
    }

    @Test
    void refusesSettingsThatCannotWork() {
        decimalSeparator = Optional.of('x');
        assertRefused("a\n1\n", "decimal_separator");
        delimiter = Optional.of('"');
        assertRefused("a\n1\n", "delimiter cannot be");
    }

    @Test
    void failsIfTheFileChangesBetweenThePasses() throws IOException {
        SeedTable table = read("id\n1\n");
        Files.writeString(directory.resolve("c.csv"), "id\n2\n");

        assertThatThrownBy(() -> lines(table))
                .isInstanceOf(WarehouseException.class)
                .hasMessageContaining("changed");
    }
}
