// Called as `generator SEED SIZE`, and prints one input. SIZE grows from 1 to 1,000,000.
import java.util.SplittableRandom;
import java.util.StringJoiner;

public class Generator {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(Long.parseLong(args[0]));
        int size = Integer.parseInt(args[1]);

        // Replace this with the problem's own input.
        int n = Math.min(size, 200_000);
        StringJoiner values = new StringJoiner(" ");
        for (int i = 0; i < n; i++) values.add(String.valueOf(random.nextInt(1, size + 1)));
        System.out.println(n + "\n" + values);
    }
}
