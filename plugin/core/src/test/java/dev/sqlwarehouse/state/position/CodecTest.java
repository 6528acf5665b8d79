package dev.sqlwarehouse.state.position;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CodecTest {
    private static final Pattern POSITION = Pattern.compile("\\('\\d+', '\"\\w+\"\\.\"\\w+\"', '([^']*)'\\)");

    @Test
    void whatTheSecondReleaseStoredIsWrittenBackByteForByte() throws IOException {
        String dump = Files.readString(Path.of("src/test/resources/dev/sqlwarehouse/upgrade/second/duckdb.sql"));
        List<String> positions =
                POSITION.matcher(dump).results().map(found -> found.group(1)).toList();

        assertThat(positions)
                .hasSizeGreaterThan(15)
                .allSatisfy(stored -> assertThat(
                                stored.contains("design=")
                                        ? DynamicState.CODEC.encode(DynamicState.CODEC.decode(stored))
                                        : IncrementalState.CODEC.encode(IncrementalState.CODEC.decode(stored)))
                        .isEqualTo(stored));
    }

    @Test
    void usersTextSurvivesInANestedPosition() {
        var stream = new StreamPosition(
                new StreamPosition.Method("source.shop.a&b=c", Optional.of("größe %20+")),
                Optional.empty(),
                Optional.empty(),
                Optional.of(new InputPosition(
                        "x", Optional.empty(), new InputPosition.ByWrites(3, 2, BigInteger.valueOf(-7)))));
        IncrementalState state = IncrementalState.NONE.withStreams(Map.of("new & old", stream));

        assertThat(IncrementalState.CODEC.decode(IncrementalState.CODEC.encode(state)))
                .isEqualTo(state);
    }
}
