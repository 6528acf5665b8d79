package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;

/** Sets the limits that end a runaway template, in every language. */
public final class TemplateLimits {
    public static final int MOST_SECONDS = 5;
    public static final int MOST_CHARACTERS = 16_000_000;
    private static final int MOST_LIST_ITEMS = 1_000_000;

    private TemplateLimits() {}

    public static void checkListSize(long size) {
        if (size > MOST_LIST_ITEMS) {
            throw new WarehouseException("a list passes the limit of " + Spelling.count(MOST_LIST_ITEMS, "item"), "");
        }
    }

    public static WarehouseException tooSlow(Location origin) {
        return new WarehouseException(
                origin, "rendering passed the limit of " + MOST_SECONDS + " seconds", "look for a loop without an end");
    }
}
