/* Smooths frames of noise and prints their brightness. It is slower than it need be: docs/tutorial.md finds out why. */
#include <stdio.h>
#include <stdlib.h>

enum { PIXELS = 10 * 1000 * 1000, FRAMES = 20 };

static void expose(float *frame, int number)
{
    for (int i = 0; i < PIXELS; i++)
        frame[i] = (float)((i ^ number) & 255);
}

static void smooth(float *to, const float *from)
{
    to[0] = from[0];
    for (int i = 1; i < PIXELS; i++)
        to[i] = (from[i - 1] + from[i]) / 2;
}

static double brightness(const float *frame)
{
    double sum = 0;

    for (int i = 0; i < PIXELS; i += 25)
        sum += frame[i];
    return sum * 25 / PIXELS;
}

static float *new_frame(void)
{
    float *frame = malloc(PIXELS * sizeof *frame);

    if (!frame) {
        perror("smooth");
        exit(1);
    }
    return frame;
}

int main(void)
{
    float *raw = new_frame();
    double sum = 0;

    for (int number = 0; number < FRAMES; number++) {
        float *smoothed = new_frame();

        expose(raw, number);
        smooth(smoothed, raw);
        sum += brightness(smoothed);
        free(smoothed);
    }
    free(raw);
    printf("brightness %.3f\n", sum / FRAMES);
    return 0;
}
