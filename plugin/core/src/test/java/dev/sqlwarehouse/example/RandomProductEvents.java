package dev.sqlwarehouse.example;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Product events on a coarse clock, and how far each user gets down the ordered funnel, by trying every way. */
final class RandomProductEvents {
    private static final List<String> STEPS =
            List.of("page_view", "product_view", "add_to_cart", "checkout", "purchase");

    private record Event(String user, int step, LocalDateTime time) {}

    private final List<Event> events = new ArrayList<>();

    RandomProductEvents(long seed) {
        var random = new Random(seed);
        for (int count = 0; count < 1500; count++) {
            events.add(new Event(
                    "U" + random.nextInt(10) * random.nextInt(10),
                    random.nextInt(STEPS.size()),
                    LocalDateTime.of(2024, 1, 1, 0, 0)
                            .plusHours(6L * random.nextInt(16))
                            .plusSeconds(random.nextInt(2))));
        }
    }

    String csv() {
        return events.stream()
                .map(event -> "%s,S1,%s,%3$tF %3$tT,/,{}\n".formatted(event.user, STEPS.get(event.step), event.time))
                .collect(joining("", "user_id,session_id,event_name,event_time,page_url,properties\n", ""));
    }

    /** A row for each user: the id, and the most steps taken in order within 24 hours of a page view. */
    List<List<String>> stepsInOrder() {
        List<List<String>> rows = new ArrayList<>();
        events.stream().collect(groupingBy(Event::user)).forEach((user, own) -> {
            int most = own.stream()
                    .filter(event -> event.step == 0)
                    .mapToInt(start -> reach(own, start, start.time.plusHours(24)))
                    .max()
                    .orElse(0);
            rows.add(List.of(user, String.valueOf(most)));
        });
        return rows;
    }

    private static int reach(List<Event> own, Event last, LocalDateTime deadline) {
        return own.stream()
                .filter(next -> next.step == last.step + 1 && next.time.isAfter(last.time))
                .filter(next -> !next.time.isAfter(deadline))
                .mapToInt(next -> reach(own, next, deadline))
                .max()
                .orElse(last.step + 1);
    }
}
