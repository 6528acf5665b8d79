package dev.sqlwarehouse.template.jinja.python;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.template.TemplateLimits;

/** Keeps a template's values from filling the memory. */
public final class Sizes {
    private Sizes() {}

    public static int ofText(long characters) {
        Work.spendOnText(characters);
        if (characters > TemplateLimits.MOST_CHARACTERS) {
            throw new WarehouseException(
                    "a text passes the limit of " + Spelling.count(TemplateLimits.MOST_CHARACTERS, "character"),
                    "look for a loop without an end");
        }
        return (int) Math.max(0, characters);
    }

    public static int ofList(long items) {
        TemplateLimits.checkListSize(items);
        Work.spend(0);
        return (int) Math.max(0, items);
    }

    static void ofNumber(long bits) {
        if (bits > 14_000) {
            throw Py.error("a number passes the limit of about 4,000 digits");
        }
    }

    /** A search can compare each place of the text with all of the part, and nothing interrupts it. */
    static void ofSearch(String text, String part) {
        if ((long) text.length() * part.length() > 20_000_000_000L) {
            throw Py.error("a search for " + Spelling.count(part.length(), "character") + " among "
                    + Spelling.count(text.length(), "character") + " passes the limit of a template");
        }
        Work.spendOnText(text.length());
    }
}
