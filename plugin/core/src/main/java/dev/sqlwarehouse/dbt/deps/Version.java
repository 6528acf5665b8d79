package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Value;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Represents a package's version, such as {@code 1.2.0} or {@code 1.2.0-b1}. */
record Version(List<BigInteger> numbers, String prerelease) implements Comparable<Version> {
    private static final Pattern WRITTEN = Pattern.compile("v?(\\d+)\\.(\\d+)\\.(\\d+)-?([\\w.-]*)(\\+.*)?");
    private static final Pattern BOUND = Pattern.compile("\\s*([<>]?=?)\\s*(\\S+)\\s*");

    static Optional<Version> parse(String text) {
        return Optional.of(WRITTEN.matcher(text))
                .filter(Matcher::matches)
                .map(parts -> new Version(
                        Stream.of(1, 2, 3)
                                .map(parts::group)
                                .map(BigInteger::new)
                                .toList(),
                        parts.group(4)));
    }

    /** Returns whether it meets a bound such as {@code >=1.0.0}, or is the version that is named. */
    boolean meets(Value bound) {
        Matcher parts = BOUND.matcher(bound.asText("version"));
        Version other = (parts.matches() ? parse(parts.group(2)) : Optional.<Version>empty())
                .orElseThrow(() -> new WarehouseException(
                        bound.location(),
                        "'" + bound.canonical() + "' is not a version",
                        "write three numbers, as in 1.2.0 or [\">=1.0.0\", \"<2.0.0\"]"));
        int order = compareTo(other);
        return order == 0
                ? parts.group(1).isEmpty() || parts.group(1).endsWith("=")
                : parts.group(1).startsWith(order < 0 ? "<" : ">");
    }

    @Override
    public int compareTo(Version other) {
        int order = Arrays.compare(numbers.toArray(BigInteger[]::new), other.numbers.toArray(BigInteger[]::new));
        return order != 0
                ? order
                : prerelease.isEmpty() != other.prerelease.isEmpty()
                        ? (prerelease.isEmpty() ? 1 : -1)
                        : prerelease.compareTo(other.prerelease);
    }
}
