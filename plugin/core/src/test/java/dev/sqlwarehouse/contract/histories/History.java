package dev.sqlwarehouse.contract.histories;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The life of a project with one node, as data, so that it can be generated from a seed and shrunk. */
record History(Kind kind, Set<Feature> features, List<Night> nights) {
    enum Kind {
        VIEW,
        TABLE,
        DYNAMIC,
        APPEND,
        MERGE,
        DELETE_INSERT,
        MICROBATCH,
        KEYED_MICROBATCH,
        STREAM,
        SNAPSHOT
    }

    enum Feature {
        LOGGING_HOOK,
        INDEXING_HOOK,
        INDEX,
        GRANTS,
        CONTRACT,
        TESTS,
        EPHEMERAL,
        DASHBOARD
    }

    enum Event {
        NEW_LOGIC,
        WIDER_TYPE,
        BAD_ROW,
        FULL_REFRESH,
        UNTESTED,
        LOST_CONNECTION,
        CONFLICT
    }

    /** {@code changes} gives some ids a new value, or with 0 deletes them. A fault meets the statement at {@code faultAt}. */
    record Night(Map<Integer, Integer> changes, Set<Event> events, int faultAt) {}

    static History random(long seed) {
        var random = new SplittableRandom(seed);
        Kind kind = Kind.values()[(int) (seed % Kind.values().length)];
        return new History(
                kind,
                some(Feature.class, 0.4, random),
                Stream.generate(() -> {
                            Map<Integer, Integer> changes = new TreeMap<>();
                            random.ints(random.nextInt(4), 0, 5).forEach(id -> changes.put(id, random.nextInt(4)));
                            return new Night(changes, some(Event.class, 0.2, random), 6 + random.nextInt(45));
                        })
                        .limit(3 + random.nextInt(4))
                        .toList());
    }

    private static <E extends Enum<E>> Set<E> some(Class<E> type, double chance, SplittableRandom random) {
        Set<E> chosen = EnumSet.allOf(type);
        chosen.removeIf(unused -> random.nextDouble() >= chance);
        return chosen;
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** The histories that lack one night, one feature or one event of this one. */
    Stream<History> smaller() {
        Stream<History> fewerNights = IntStream.range(0, nights.size()).mapToObj(index -> with(index, List.of()));
        Stream<History> fewerFeatures =
                features.stream().map(feature -> new History(kind, without(features, feature), nights));
        Stream<History> fewerEvents = IntStream.range(0, nights.size()).boxed().flatMap(index -> {
            Night night = nights.get(index);
            return night.events().stream()
                    .map(event -> with(
                            index,
                            List.of(new Night(night.changes(), without(night.events(), event), night.faultAt()))));
        });
        return Stream.concat(fewerNights, Stream.concat(fewerFeatures, fewerEvents));
    }

    private History with(int index, List<Night> inItsPlace) {
        List<Night> changed = new ArrayList<>(nights);
        changed.remove(index);
        changed.addAll(index, inItsPlace);
        return new History(kind, features, changed);
    }

    private static <E> Set<E> without(Set<E> all, E one) {
        return all.stream().filter(other -> !other.equals(one)).collect(toSet());
    }
}
