import java.lang.management.ManagementFactory;

/* Makes the virtual machine use its signals: for null pointers, stack overflows and safepoints. */
public class Faults {
    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    static void provoke() {
        int overflows = 0, nulls = 0;

        for (int i = 0; i < 20; i++) {
            try {
                descend(0);
            } catch (StackOverflowError error) {
                overflows++;
            }
        }
        for (int i = 0; i < 1000000; i++) {
            try {
                (i % 1000 == 999 ? null : "text").length();
            } catch (NullPointerException error) {
                nulls++;
            }
        }
        System.gc();
        System.out.println(overflows + " overflows, " + nulls + " nulls");
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread small = new Thread(null, Faults::provoke, "small", 200 * 1024);

        small.start();
        small.join();
        provoke();
        /* However fast the machine is, there is a tenth of a second to sample. */
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 100_000_000)
            continue;
        System.exit(3);
    }
}
