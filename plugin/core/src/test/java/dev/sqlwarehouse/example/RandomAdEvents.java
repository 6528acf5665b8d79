package dev.sqlwarehouse.example;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Ad events on a coarse clock, so that ties and window edges abound, and their credit worked out the slow way. */
final class RandomAdEvents {
    static final List<String> COLUMNS = List.of(
            "conversion_id",
            "touch_id",
            "last_touch_credit",
            "first_touch_credit",
            "linear_credit",
            "position_based_credit",
            "time_decay_credit");

    private record Event(String id, int user, String type, LocalDateTime time) {
        boolean is(String other) {
            return type.equals(other);
        }
    }

    private final List<Event> deliveries = new ArrayList<>();

    RandomAdEvents(long seed) {
        var random = new Random(seed);
        List<String> types = List.of("impression", "impression", "click", "click", "conversion");
        for (int number = 1000; number < 1300; number++) {
            var event = new Event(
                    "e" + number,
                    random.nextInt(25),
                    types.get(random.nextInt(types.size())),
                    LocalDateTime.of(2024, 1, 1, 0, 0)
                            .plusDays(5L * random.nextInt(10))
                            .plusSeconds(random.nextInt(2)));
            deliveries.addAll(Collections.nCopies(random.nextInt(10) == 0 ? 2 : 1, event));
        }
        Collections.shuffle(deliveries, random);
    }

    String csv() {
        return deliveries.stream()
                .map(event -> "%s,u%d,google,%s,%4$tF %4$tT,camp_001,cr_g1,web,\n"
                        .formatted(event.id, event.user, event.type, event.time))
                .collect(joining(
                        "",
                        "event_id,user_id,channel,event_type,event_time,campaign_id,creative_id,platform,region\n",
                        ""));
    }

    /** A row of {@link #COLUMNS} for each conversion and touch. */
    List<List<String>> credit(int clickDays, int impressionDays, boolean conversionResetsPath) {
        List<Event> events = deliveries.stream()
                .distinct()
                .sorted(comparing(Event::time).thenComparing(Event::id))
                .toList();
        List<List<String>> rows = new ArrayList<>();
        for (Event conversion :
                events.stream().filter(event -> event.is("conversion")).toList()) {
            List<Event> resets = events.subList(0, events.indexOf(conversion)).stream()
                    .filter(event -> conversionResetsPath && event.user == conversion.user && event.is("conversion"))
                    .toList();
            List<Event> path = events.stream()
                    .filter(touch -> touch.user == conversion.user && !touch.is("conversion"))
                    .filter(touch -> !touch.time.isAfter(conversion.time))
                    .filter(touch -> !touch.time.isBefore(
                            conversion.time.minusDays(touch.is("click") ? clickDays : impressionDays)))
                    .filter(touch -> resets.stream().allMatch(reset -> touch.time.isAfter(reset.time)))
                    .toList();
            rows.addAll(share(conversion, path));
        }
        return rows;
    }

    private static List<List<String>> share(Event conversion, List<Event> path) {
        if (path.isEmpty()) {
            return List.of(List.of(conversion.id, "", "1", "1", "1", "1", "1"));
        }
        double weights =
                path.stream().mapToDouble(touch -> weight(touch, conversion)).sum();
        List<List<String>> rows = new ArrayList<>();
        for (Event touch : path) {
            boolean first = touch.equals(path.get(0));
            boolean last = touch.equals(path.get(path.size() - 1));
            double equalShare = 1.0 / path.size();
            double byPosition = first || last ? 0.4 : 0.2 / (path.size() - 2);
            rows.add(List.of(
                    conversion.id,
                    touch.id,
                    last ? "1" : "0",
                    first ? "1" : "0",
                    String.valueOf(equalShare),
                    String.valueOf(path.size() <= 2 ? equalShare : byPosition),
                    String.valueOf(weight(touch, conversion) / weights)));
        }
        return rows;
    }

    private static double weight(Event touch, Event conversion) {
        double seconds = (double) Duration.between(touch.time, conversion.time).toSeconds();
        return Math.pow(0.5, seconds / Duration.ofDays(7).toSeconds());
    }
}
