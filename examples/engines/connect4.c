// Connect Four on bit boards, as an engine that speaks Playout's engine protocol.
//
//     cc -O2 -o connect4 examples/engines/connect4.c
//     playout run exec:./connect4
//     playout fuzz exec:./connect4 --against examples/engines/connect4.py

#define _POSIX_C_SOURCE 200809L
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each column has a spare bit on top, so that no line runs on into the next.
enum { ROWS = 6, COLUMNS = 7, STRIDE = ROWS + 1, MAX_IDS = 4096 };

typedef struct {
    uint64_t pieces[2];
    int moves;
} Game;

static Game games[MAX_IDS];

static uint64_t cell(int column, int row) { return UINT64_C(1) << (column * STRIDE + row); }

static bool has_line(uint64_t pieces) {
    const int directions[] = {1, STRIDE, STRIDE + 1, STRIDE - 1};
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        uint64_t pairs = pieces & pieces >> directions[i];
        if (pairs & pairs >> 2 * directions[i]) return true;
    }
    return false;
}

static int list_legal(const Game *game, int *legal) {
    int count = 0;
    for (int column = 0; column < COLUMNS; column++)
        if (!((game->pieces[0] | game->pieces[1]) & cell(column, ROWS - 1))) legal[count++] = column;
    return count;
}

static void drop(Game *game, int column) {
    uint64_t taken = game->pieces[0] | game->pieces[1];
    game->pieces[game->moves++ % 2] |= (taken + cell(column, 0)) & ~taken;
}

static void print_state(const Game *game) {
    int seat = game->moves % 2, legal[COLUMNS], count = list_legal(game, legal);
    if (has_line(game->pieces[1 - seat])) {
        printf("{\"scores\":[%d,%d]}", seat, 1 - seat);
        return;
    }
    if (count == 0) {
        fputs("{\"scores\":[0,0]}", stdout);
        return;
    }
    printf("{\"turns\":[{\"seat\":%d,\"observation\":[", seat);
    for (int row = ROWS - 1; row >= 0; row--) {
        char text[] = "[0,0,0,0,0,0,0]";
        for (int column = 0; column < COLUMNS; column++) {
            if (game->pieces[seat] & cell(column, row)) text[1 + 2 * column] = '1';
            if (game->pieces[1 - seat] & cell(column, row)) text[1 + 2 * column] = '2';
        }
        printf("%s%s", text, row > 0 ? "," : "],\"legal\":[");
    }
    for (int i = 0; i < count; i++) printf("%s%d", i > 0 ? "," : "", legal[i]);
    fputs("]}]}", stdout);
}

// Playout writes no spaces, and this game's requests hold no other objects, so a search for the key is enough.
// A game whose actions are objects or free text needs a JSON library.
static char *after(char *request, const char *key) { return strstr(request, key) + strlen(key); }

static void answer(char *request) {
    Game *game = &games[atoi(after(request, "\"id\":"))];
    if (strstr(request, "\"op\":\"new\"")) {
        *game = (Game){0};
    } else if (strstr(request, "\"op\":\"copy\"")) {
        *game = games[atoi(after(request, "\"from\":"))];
    } else if (strstr(request, "\"op\":\"apply\"")) {
        int legal[COLUMNS], choices[2];
        sscanf(after(request, "\"choices\":"), "[%d,%d]", &choices[0], &choices[1]);
        list_legal(game, legal);
        drop(game, legal[choices[game->moves % 2]]);
    }
    print_state(game);
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    if (getline(&line, &size, stdin) < 0) return 1;
    puts("{\"engine_protocol\":1,\"seats\":2,\"score_range\":[0,1],\"hidden\":false,\"can\":[\"copy\",\"state\"]}");
    fflush(stdout);
    while (getline(&line, &size, stdin) > 0) {
        const char *separator = "[";
        for (char *request = strtok(line, "}"); request && strchr(request, '{'); request = strtok(NULL, "}")) {
            fputs(separator, stdout);
            answer(request);
            separator = ",";
        }
        puts("]");
        fflush(stdout);
    }
    free(line);
    return 0;
}
