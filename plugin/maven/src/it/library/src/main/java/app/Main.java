package app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Warehouse;

public class Main {
    public static void main(String[] arguments) {
        Warehouse warehouse = Warehouse.builder("shop").sourcesOnClassPath("warehouse").build();
        System.out.print(warehouse.job(Goal.BUILD).run().node("answer").orElseThrow().rows().getAsLong());
    }
}
